# Moves staged files to where Debian's programs look, whatever prefix the build was configured for.

set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)

function(move from to)
  if(EXISTS ${usr}/${from})
    get_filename_component(folder ${usr}/${to} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(RENAME ${usr}/${from} ${usr}/${to})
  endif()
endfunction()

move(lib/ossl-modules lib/${CPACK_QUERN_MULTIARCH}/ossl-modules)
move(share/zsh/site-functions share/zsh/vendor-completions)
move(share/doc/quern/LICENSE share/doc/quern/copyright)

file(GLOB pages ${usr}/share/man/man*/*)
foreach(page ${pages})
  if(IS_SYMLINK ${page})
    file(READ_SYMLINK ${page} target)
    file(CREATE_LINK ${target}.gz ${page}.gz SYMBOLIC)
    file(REMOVE ${page})
  else()
    execute_process(COMMAND gzip -9n ${page} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
