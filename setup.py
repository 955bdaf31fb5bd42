"""Installs the top-level folders as `hewal.<folder>`. All other metadata is in pyproject.toml."""

from setuptools import find_packages, setup

PARTS = ["errors", "text", "models", "warehouse", "crawler", "pipeline", "review", "jobs", "web", "cli"]

setup(
    package_dir={f"hewal.{part}": part for part in PARTS},
    packages=[f"hewal.{name}" for name in find_packages(include=PARTS + [f"{part}.*" for part in PARTS])],
)
