"""The table of baseline scores in the docs, with its commands: python -m benchmarks.baselines

`--neural` adds the systems that run a transformer, which take a while on a CPU.
"""

import json
import sys

from benchmarks.harness import DATA, forge, scratch
from corpusforge.dataset.figures import table

T5, FLAN = "google-t5/t5-small", "google/flan-t5-small"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# A system's name, the command that prepares it, and its options.
QUICK = [
    ("identity", None, ""),
    ("truncate", None, ""),
    ("lexicon", "lexicon {data} -o {name}.tsv", "--model {name}.tsv"),
    ("phrase", "train phrase {data} -o {name}-model", "--model {name}-model"),
]
NEURAL = [
    ("topic-front", None, ""),
    ("llm", None, f"--model {SMOL}"),
    ("backtranslate", None, f"--model {T5} --back-model {FLAN}"),
    ("seq2seq", f"train seq2seq {{data}} --model {T5} --max-steps 50 -o t5", "--model t5"),
]


def main():
    rows = []
    with scratch() as folder:
        forge("ingest", DATA / "corpora/asset", "--language", "en", "-o", "asset", cwd=folder)
        forge("ingest", DATA / "corpora/OasisSimp.zip", "-o", "oasis", cwd=folder)
        corpora = {
            "asset": ("asset", QUICK + NEURAL * ("--neural" in sys.argv)),
            "sinhala": ("oasis --language si", QUICK),
        }
        for name, (data, systems) in corpora.items():
            for system, preparation, options in systems:

                def run(command, name=name, data=data):
                    return forge(*command.format(name=name, data=data).split(), cwd=folder)

                training = run(preparation).wall if preparation else None
                output = f"{name}-{system}.txt"
                running = run(
                    f"simplify {{data}} --split test --with {system} {options} -o {output}"
                )
                scores = run(f"evaluate {{data}} --split test --system {output} --json").stdout
                sari, bleu = (json.loads(scores)[key] for key in ("sari", "bleu"))
                rows.append((f"{name}, {system}", sari, bleu, training, running.wall))
                print(rows[-1], file=sys.stderr, flush=True)
    print(table(rows, ("", "SARI", "BLEU", "training, s", "running, s"), digits=1))


if __name__ == "__main__":
    main()
