# shellcheck shell=bash
# Makes the image python:3.13-slim from a real Python. Sourced by images.sh.

# publish_python does nothing the second time. The image has the example's requirements already, so pip needs no network.
publish_python() {
  [[ -e $STATE/python-published ]] && return
  local root=$DATA/python-root prefix=$TOOLS/python
  local library=$prefix/lib/python3.13
  # No service needs Python's own tests, its windows or the files for compiling against it.
  rm -rf "$library"/{test,idlelib,tkinter,turtledemo,ensurepip,config-*} "$library"/lib-dynload/{_tkinter,_test}*
  # Without bytecode, each start of a container would compile the libraries that it imports.
  "$prefix/bin/python" -m compileall -q -j 0 "$library"

  start_root "$root"
  copy_programs "$root" "$prefix"/bin/{python3.13,pip,flask,pytest} "$library"/lib-dynload/*.so
  # Bytecode counts only while its source keeps its time.
  cp -a --parents "$library" "$root"
  move_to_usr_local "$root" "$prefix"
  ln -s python3.13 "$root/usr/local/bin/python3"
  ln -s python3.13 "$root/usr/local/bin/python"
  sed -i '1s|.*|#!/usr/local/bin/python|' "$root"/usr/local/bin/{pip,flask,pytest}
  rm -f "$root/usr/local/lib/python3.13/site-packages/conda-site.pth"

  publish_root "$root" python:3.13-slim -c 'ENV PATH=/usr/local/bin:/bin LANG=C.UTF-8 PIP_NO_INDEX=1' -c 'CMD ["python3"]'
  touch "$STATE/python-published"
}
