"""ArviZ's NetCDF files, read and summarised, beside ArviZ and h5py."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import arviz
import checked
import h5py
import table
from checked import Array, Inputs
from diagnostics_jobs import few_variables, many_variables


def as_netcdf(path: Path, draws: Array) -> None:
    """Compressed, as PyMC leaves it."""
    tree = arviz.from_dict({"posterior": {"x": draws}})
    tree.to_netcdf(path, engine="h5netcdf", encoding={"/posterior": {"x": {"zlib": True}}})


def by_arviz(path: Path) -> Array:
    with arviz.from_netcdf(path, engine="h5netcdf") as tree:
        return tree["posterior"]["x"].values


def by_h5py(path: Path) -> Array:
    with h5py.File(path) as file:
        return file["posterior/x"][...]


def summary_by_arviz(path: Path) -> Array:
    with arviz.from_netcdf(path, engine="h5netcdf") as tree:
        return arviz.summary(tree.load(), round_to="none")["ess_bulk"]


def diagnose(path: Path) -> checked.Timed:
    return checked.command(lambda found: [each["ess_bulk"] for each in found["variables"]], "diagnose", path)


def jobs(folder: Path) -> Iterator[table.Job]:
    wide = Inputs("variables", (3, 100, 1000), checked.files(folder, ".nc", many_variables, as_netcdf))
    long = Inputs("draws", (100, 25_000, 250_000), checked.files(folder, ".nc", few_variables, as_netcdf))
    read = partial(checked.library, "readers/draws")
    for name, inputs in ("many variables", wide), ("long chains", long):
        yield checked.job(
            f"Reading NetCDF, {name}", "library", inputs, read, {"ArviZ": by_arviz, "h5py": by_h5py}
        )
    yield checked.job(
        "Summary of a NetCDF file", "command", wide, diagnose, {"ArviZ": summary_by_arviz}, 1e-3
    )
