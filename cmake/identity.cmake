# Writes OUTPUT, a source file that defines build_identity() from VERSION and the contents of FILES.
set(digests "")
foreach(path IN LISTS FILES)
  file(SHA256 "${path}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING "${digest}" 0 16 digest)
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"

std::string_view popcheck::build_identity() { return \"${VERSION}+${digest}\"; }
")
