"""What a reader needs to cite one figure or table."""

from pathlib import Path

from paretonet.replication import manifest
from paretonet.replication.notebooks import pick

PAPERS = {
    "gaspar_cunha": """@article{gasparcunha2005,
  author = {Gaspar-Cunha, A. and Vieira, A.},
  title = {A Multi-Objective Evolutionary Algorithm Using Neural Networks to Approximate Fitness Evaluations},
  journal = {International Journal of Computers, Systems and Signals},
  volume = {6},
  number = {1},
  pages = {18--36},
  year = {2005}
}""",
    "kobayashi": """@misc{kobayashi,
  author = {Kobayashi, Kenji and Hiroyasu, Tomoyuki and Miki, Mitsunori},
  title = {Mechanism of Multi-Objective Genetic Algorithm for Maintaining the Solution Diversity
           Using Neural Network},
  howpublished = {Doshisha University}
}""",
}
OURS = """@misc{{paretonet:{key},
  author = {{{{The paretonet developers}}}},
  title = {{paretonet: Neural Networks in Multi-Objective Evolutionary Optimisation, Two Papers Replicated}},
  howpublished = {{Software, version {version}}},
  note = {{Item {item}, SHA-256 {checksum}}}
}}"""


def citation(folder: Path, fragment: str) -> str:
    items = manifest.read(folder)["items"]
    name = pick(fragment, items, "figure or table")
    item = items[name]
    facts = {
        "Notebook": f"notebooks/{item['notebook']}.ipynb",
        "Parameters": ", ".join(f"{key} = {value!r}" for key, value in item["parameters"].items()),
        "Seeds": ", ".join(item["seeds"]),
        "Versions": ", ".join(f"{package} {version}" for package, version in item["versions"].items()),
    }
    lines = [
        *(f"{title}: {fact}" for title, fact in facts.items() if fact),
        *(f"Verdict: {row['verdict']} ({row['claim']})" for row in manifest.claims(folder, name)),
        *(f"{checksum}  {path}" for path, checksum in item["files"].items()),
    ]
    ours = OURS.format(
        key=name.replace("/", ":").replace("_", "-"),
        version=item["versions"]["paretonet"],
        item=name.replace("_", r"\_"),
        checksum=next(iter(item["files"].values()))[:12],
    )
    papers = [entry for section, entry in PAPERS.items() if name.startswith(section)]
    return "\n\n".join([f"{name}: {item['caption']}", "\n".join(lines), ours, *papers])
