#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "support/errors.hpp"

/// Each target defines it. Any input may be refused with a message; anything else is a fault.
void read_input(const std::string& text);

// libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    read_input({data, data + size});
  } catch (const popcheck::InputError&) {
  } catch (const popcheck::GaveUp&) {
  }
  return 0;
}
