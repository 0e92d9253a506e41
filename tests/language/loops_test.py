"""What the command says of loops that a scene's values make too long."""

import unittest

from harness import ROOT, Scratch

SCENE = ROOT / "tests/cases/language/long-loop.toml"


class Loops(Scratch):
    def said(self, *settings: str) -> str:
        options = [word for setting in settings for word in ("--set", setting)]
        return self.brume("render", SCENE, "--size", "9x9", "--probe", "4,4", *options).stderr

    def test_a_short_loop_gets_no_warning(self) -> None:
        self.assertNotIn("warning", self.said("volume.0.uniforms.count=8"))

    def test_a_volumes_value_that_cuts_a_loop_is_named_with_the_loop(self) -> None:
        self.assertRegex(
            self.said("volume.0.uniforms.count=20000"),
            r"with these uniforms, .*long_loop.gdshader:5: warning: this loop can run too long",
        )

    def test_lavapipes_own_limit_is_told(self) -> None:
        said = self.said()
        self.assertEqual("up to 4096 iterations" in said, "llvmpipe" in said)


if __name__ == "__main__":
    unittest.main()
