"""Runs inside Blender: imports converted models and compares them with odori's own values."""
import contextlib
import io
import json
import math
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import]
import numpy

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "build/sample"
CORPUS = ROOT.parent / "shared/corpus"
MALFORMED = "joint_orient_test.pmx"
FRAMES = (0, 17, 60)

# Blender 3.4's importer uses this alias, which Debian 12's NumPy no longer has.
setattr(numpy, "bool", bool)


def odori(*words: object) -> str:
    command = [str(word) for word in (ROOT / "build/odori", *words)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def sampled(*words: object) -> dict[str, list[float]]:
    rows = [line.split("\t") for line in odori("sample", "--names", "ascii", *words).splitlines()]
    return {row[1]: [float(cell) for cell in row[2:]] for row in rows[1:]}


def write_motion(model: Path, folder: Path) -> Path:
    """Moves the model's first bones and morphs, so that a prop or a stage is animated too."""
    def names(table: str) -> list[bytes]:
        lines = odori("sample", model, "--what", table, "--no-physics").splitlines()[1:9]
        return [line.split("\t")[1].encode("cp932", "replace") for line in lines]

    curves = bytes([20] * 8 + [107] * 8) * 4
    bones = [struct.pack("<15sI7f64s", name, frame, shift, 0, 0, 0, shift / 9, 0, 1, curves)
             for name in names("bones") for frame, shift in ((0, 0), (FRAMES[-1], 1))]
    morphs = [struct.pack("<15sIf", name, frame, weight)
              for name in names("morphs") for frame, weight in ((0, 0), (FRAMES[-1], 1))]
    path = folder / "motion.vmd"
    path.write_bytes(struct.pack("<50s", b"Vocaloid Motion Data 0002") + b"".join(
        struct.pack("<I", len(keys)) + b"".join(keys) for keys in (bones, morphs)))
    return path


def import_glb(path: Path) -> Any:
    """Returns the file's JSON."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    with contextlib.redirect_stdout(io.StringIO()):
        bpy.ops.import_scene.gltf(filepath=str(path), loglevel=50)
    data = path.read_bytes()
    return json.loads(data[20:20 + int.from_bytes(data[12:16], "little")])


def check_meshes(document: Any) -> None:
    assert len(bpy.data.meshes) == len(document.get("meshes", []))
    for mesh in document.get("meshes", []):
        imported = bpy.data.meshes[mesh["name"]]
        shapes = [key.name for key in imported.shape_keys.key_blocks] if imported.shape_keys else []
        assert shapes[1:] == mesh.get("extras", {}).get("targetNames", []), mesh["name"]
        assert len(imported.polygons) > 0 and len(imported.materials) == len(mesh["primitives"])
    assert len(bpy.data.images) == len(document.get("images", []))


def check_frame(frame: int, model: Path, motion: Path, options: list[str]) -> float:
    """Returns how far the farthest joint is from its place, in metres."""
    bpy.context.scene.frame_set(frame)
    words = (model, motion, "--frames", frame, *options)
    weights = sampled(*words, "--what", "morphs")
    for shapes in bpy.data.shape_keys:
        for key in shapes.key_blocks[1:]:
            assert abs(key.value - weights[key.name][0]) < 1e-4, f"{key.name} on frame {frame}"
    armature, = (item for item in bpy.data.objects if item.type == "ARMATURE")
    farthest = 0.0
    for name, (x, y, z, *_) in sampled(*words, "--space", "gltf").items():
        apart = math.dist(armature.matrix_world @ armature.pose.bones[name].head, (x, -z, y))
        assert apart < 0.001, f"{name} is {apart} m off on frame {frame}"
        farthest = max(farthest, apart)
    return farthest


def check_model(model: Path, motion: Path, folder: Path) -> None:
    counts = json.loads(odori("info", "--json", model))["counts"]
    options = [] if counts["vertices"] > 1000 else ["--no-physics"]  # fixtures have odd joints
    glb = folder / "model.glb"
    odori("convert", model, motion, SAMPLE / "camera.vmd", "--frames", f"0-{FRAMES[-1]}", *options,
          "-o", glb)
    check_meshes(import_glb(glb))
    assert len(bpy.data.actions) > 0 and len(bpy.data.cameras) == 1
    farthest = max(check_frame(frame, model, motion, options) for frame in FRAMES)
    print(f"ok {model.name} with {motion.name}: joints within {1000 * farthest:.3f} mm")


def main() -> None:
    models = [path for path in sorted(CORPUS.rglob("*.pm[xd]")) if path.name != MALFORMED]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_model(SAMPLE / "dancer.pmx", SAMPLE / "dance.vmd", folder)
        for model in models:
            check_model(model, write_motion(model, folder), folder)
        if not models:
            print("Skipped the real models: there is no ../shared/corpus.")
            return
        check_model(CORPUS / "free/gene/Gene_light.pmx",
                    CORPUS / "free/magic_of_xyz/magic_of_xyz.vmd", folder)


main()
