"""The folders of verifier/ depend one way only, in the order that its CMakeLists.txt gives."""

import re
import unittest

from program import ROOT


class Layers(unittest.TestCase):
    def test_a_folder_includes_only_those_before_it(self):
        listed = re.search(r"set\(folders (.*)\)", (ROOT / "verifier/CMakeLists.txt").read_text())
        order = [*listed[1].split(), "cli", "mpi"]
        includes = [(path, used) for path in (ROOT / "verifier").glob("*/*.[ch]pp")
                    for used in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)]
        self.assertEqual({path.parent.name for path, _ in includes}, set(order))
        self.assertEqual([f"{path.parent.name}/{path.name} uses {used}" for path, used in includes
                          if order.index(used) > order.index(path.parent.name)], [])


if __name__ == "__main__":
    unittest.main()
