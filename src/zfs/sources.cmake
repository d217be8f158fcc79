target_sources(quern_objects PRIVATE zfs/checksum.c zfs/fletcher.c)
