# Gives `library` what `--also html` needs: cmark-gfm, and the site's style, script and KaTeX.
# Those are to be compiled in, and `files` is set to their names and paths.

include(${CMAKE_CURRENT_LIST_DIR}/embedded_files.cmake)

function(mixwell_site library files)
  find_path(CMARK_GFM_INCLUDE_DIR cmark-gfm-core-extensions.h REQUIRED)
  find_library(CMARK_GFM_LIBRARY cmark-gfm REQUIRED)
  find_library(CMARK_GFM_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)
  target_link_libraries(${library} PRIVATE ${CMARK_GFM_EXTENSIONS_LIBRARY} ${CMARK_GFM_LIBRARY})

  find_path(KATEX_DIR katex.min.js PATH_SUFFIXES share/javascript/katex REQUIRED)
  find_file(KATEX_LICENCE NAMES LICENSE copyright PATHS ${KATEX_DIR}/.. ${KATEX_DIR}/../../doc/libjs-katex
            NO_DEFAULT_PATH REQUIRED)
  file(GLOB fonts RELATIVE ${KATEX_DIR} ${KATEX_DIR}/fonts/*.woff2)
  foreach(file katex.min.js katex.min.css ${fonts})
    list(APPEND katex katex/${file} ${KATEX_DIR}/${file})
  endforeach()

  set(here ${CMAKE_CURRENT_SOURCE_DIR})
  set(${files} ${katex} katex/licence.txt ${KATEX_LICENCE}
    site.css ${here}/report/site/assets/site.css site.js ${here}/report/site/assets/site.js
    interactive.json ${here}/experiment/define/interactive.json PARENT_SCOPE)
endfunction()
