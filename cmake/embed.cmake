# Writes OUTPUT, a source file that holds each of FILES (paths under ROOT) for support/embedded.hpp.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${ROOT}/${path}" hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR bytes "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"${path}\", {\"${escaped}\", ${bytes}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"

std::span<const popcheck::EmbeddedFile> popcheck::embedded_files() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
