#!/usr/bin/env python3
"""addon_test.py ADDONS [UNITTEST ARGUMENT...] tries the add-on in the real Godot, under Xvfb.

ADDONS is the folder that the target godot_addon lays out. GODOT is the command that starts Godot
4.6, and GODOT_TEMPLATE is its release template. Without them, Debian unstable's are fetched.
With BRUME_PICTURES set, each pair of pictures that is compared is saved in that folder.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ADDONS = Path(sys.argv.pop(1))
PACKAGES = """godot godot-template-release mesa-vulkan-drivers libx11-6 libxcursor1 libxinerama1
libxi6 libxrandr2 libxkbcommon0""".split()
SAYS = "brume leaves Godot's own fog on: "
# Godot says these whether or not the add-on is there.
GODOTS_OWN = ("only available when using the Forward+", "Could not set V-Sync")


def unstable_launcher():
    fetch = [ROOT / "scripts/debian-unstable", *PACKAGES]
    return Path(subprocess.check_output(fetch, text=True).strip())


def find_godot():
    if "GODOT" in os.environ:
        return shlex.split(os.environ["GODOT"])
    return [unstable_launcher(), "godot"]


def copy_template(game):
    """Returns its command. It finds its files beside itself, so no launcher will do."""
    if "GODOT_TEMPLATE" in os.environ:
        return [shutil.copy(os.environ["GODOT_TEMPLATE"], game)]
    usr = unstable_launcher().parent / "usr"
    lib = usr / "lib/x86_64-linux-gnu"
    shutil.copy(usr / "bin/godot-template-release", game)
    subprocess.check_call(["patchelf", "--set-interpreter", lib / "ld-linux-x86-64.so.2", game])
    driver = os.environ.get("VK_DRIVER_FILES", usr / "share/vulkan/icd.d/lvp_icd.json")
    return ["env", f"LD_LIBRARY_PATH={lib}:{lib}/pulseaudio", f"VK_DRIVER_FILES={driver}", game]


class InGodot(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.godot = find_godot()
        cls.project = cls.make_project("tests", HERE / "project")

    @classmethod
    def make_project(cls, name, source):
        project = cls.scratch / name
        shutil.copytree(source, project, ignore=shutil.ignore_patterns(".godot", "addons"))
        shutil.copytree(ADDONS, project / "addons")
        # Without this list, Godot 4.6 crashes at the end of its first headless run.
        (project / ".godot").mkdir()
        (project / ".godot/extension_list.cfg").write_text("res://addons/brume/brume.gdextension\n")
        cls.start(*cls.godot, "--headless", "--path", project, "--import").check_returncode()
        return project

    @classmethod
    def start(cls, *command):
        # The user's own settings and data are left alone.
        folders = {name: str(cls.scratch) for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME")}
        return subprocess.run(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | folders,
            timeout=1200,
        )

    def expect_clean(self, done, warnings=()):
        """It ends well, and its log has no error, and just these warnings, once each."""
        print(done.stdout, flush=True)
        self.assertEqual(done.returncode, 0)
        logged = re.findall(r"^(?:SCRIPT |SHADER )?(?:ERROR|WARNING): (.*)", done.stdout, re.M)
        logged = [line for line in logged if not any(own in line for own in GODOTS_OWN)]
        self.assertEqual(len(logged), len(warnings), logged)
        for line, warning in zip(logged, warnings):
            self.assertIn(warning, line)

    def show(self, *command):
        return self.start("xvfb-run", "-a", *command[:-1], "--audio-driver", "Dummy", *command[-1])

    def play(self, tests, options="", warnings=(), program=None):
        program = program or [*self.godot, "--path", self.project]
        done = self.show(*program, [*options.split(), "--", *tests.split()])
        self.expect_clean(done, warnings)
        self.assertIn("finished with 0 failures", done.stdout)

    def with_settings(self, text):
        override = self.project / "override.cfg"
        override.write_text(text)
        self.addCleanup(override.unlink)

    def test_forward_plus_and_mobile(self):
        self.play(
            "shadows safety renderers.save scenes",
            warnings=[SAYS + "res://(a shader made by a script):2", SAYS + "volumes[2].density"],
        )
        self.play("renderers.compare", "--rendering-method mobile")

    def test_stereo(self):
        self.with_settings("[xr]\nshaders/enabled=true\n")
        self.play("renderers.stereo")

    def test_an_older_projects_blending_on_a_render_thread(self):
        self.with_settings(
            "[rendering]\nenvironment/fog/use_legacy_blending=true\ndriver/threads/thread_model=2\n"
        )
        # Godot 4.6.3 says all three with such a thread, even in an empty project.
        godots = ["separate rendering thread", "(finalize)", "ObjectDB instances leaked"]
        self.play("shadows.omnis scenes.volumes", warnings=godots)

    def test_compatibility_keeps_godots_fog(self):
        self.play("renderers.stays_off", "--rendering-method gl_compatibility", [SAYS + "it needs"])

    def test_an_exported_game_has_its_shaders_and_no_compiler(self):
        game = self.scratch / "game"
        game.mkdir()
        export = ["--path", self.project, "--export-pack", "Linux", game / "game.pck"]
        self.expect_clean(self.start(*self.godot, "--headless", *export))
        shutil.copy(ADDONS / "brume/bin/brume_game.so", game)
        self.play(
            "exported",
            program=copy_template(game / "game"),
            warnings=[SAYS + "res://(a shader made by a script) was not in the project"],
        )

    def test_the_demo_in_the_editor(self):
        demo = self.make_project("demo", ROOT / "examples/godot")
        shutil.copytree(HERE / "editor_probe", demo / "addons/probe")
        settings = demo / "project.godot"
        plugins = '[editor_plugins]\nenabled=PackedStringArray("res://addons/probe/plugin.cfg")\n'
        settings.write_text(settings.read_text().split("[autoload]")[0] + plugins)
        scene = (demo / "demo.tscn").read_text().replace('script = ExtResource("script")\n', "")
        (demo / "demo.tscn").write_text(re.sub(r'.*type="Script".*\n', "", scene))
        (demo / "demo.gd").unlink()  # It names the autoload, which is not there yet.
        done = self.show(*self.godot, ["--editor", "--path", demo, "--resolution", "640x400"])
        self.expect_clean(done)
        self.assertIn("the editor's fog changed and came back", done.stdout)


if __name__ == "__main__":
    unittest.main()
