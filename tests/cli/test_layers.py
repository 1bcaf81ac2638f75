"""The folders of verifier/ depend one way only, in the order that its CMakeLists.txt gives."""

import re
import unittest
from collections import defaultdict

from program import ROOT

SOURCES = {path.relative_to(ROOT / "verifier"): path.read_text() for path in (ROOT / "verifier").rglob("*.[ch]pp")}
USES = {(str(path.parent), used) for path, text in SOURCES.items()
        for used in re.findall(r'^#include "([\w/]+)/', text, re.MULTILINE)}


class Layers(unittest.TestCase):
    def test_a_folder_includes_only_those_before_it(self):
        listed = re.search(r"set\(folders ([^)]*)\)", (ROOT / "verifier/CMakeLists.txt").read_text())
        order = [*listed[1].split(), "apps/lsp", "apps/cli", "apps/mpi"]
        self.assertEqual({folder for folder, _ in USES}, set(order))
        self.assertEqual([use for use in USES if order.index(use[1]) > order.index(use[0])], [])

    def test_the_page_rests_on_words_alone(self):
        self.assertEqual({("output/page", "output/text"), ("output/formats", "output/page")} & USES, set())

    def test_no_engine_names_a_form_of_property(self):
        engines = {str(path): text for path, text in SOURCES.items() if path.parts[0] == "engines"}
        self.assertEqual([path for path, text in engines.items() if "Form::" in text], [])

    def test_no_two_files_of_a_unit_have_a_private_function_of_one_name(self):
        """A folder is compiled as one unit, in which one could be taken for the other."""
        files = defaultdict(set)
        for path, text in SOURCES.items():
            for private in re.findall(r"^namespace \{$(.*?)^\}  // namespace$", text, re.MULTILINE | re.DOTALL):
                for name in re.findall(r"^(?:[\w\[][^(=\n]*[ *&])(\w+)\(", private, re.MULTILINE):
                    files[path.parent, name].add(path.name)
        self.assertTrue(files)
        self.assertEqual({key: names for key, names in files.items() if len(names) > 1}, {})


if __name__ == "__main__":
    unittest.main()
