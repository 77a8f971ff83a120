#!/usr/bin/env bash
# Trains every model onward from the shipped weights, side by side, then scores, tests and times
# the result. It uses CUDA when there is one, and needs no network once the fonts are installed.
#
#   LAFITA_DATA=FOLDER recipes/train_all.sh MINUTES [OUT]
#
# Run it again to resume. FONTS, WORDS, SCENES and NEGATIVES set the font folder and counts.
set -euo pipefail
cd "$(dirname "$0")/.."
minutes=${1:?give the minutes to train for}
out=${2:-runs/all}
: "${LAFITA_DATA:?set LAFITA_DATA to the folder of real data}"
lafita() { python3 -m core.cli "$@"; }

render() {
  [ -d "synthetic/$1" ] && return
  rm -rf "synthetic/$1.partial"
  lafita synth "$1" "synthetic/$1.partial" --count "$2" --seed "$RANDOM" ${FONTS:+--fonts "$FONTS"} \
    --photos "$LAFITA_DATA/evarest/train" --photos "$LAFITA_DATA/total-text/train" "${@:3}"
  mv "synthetic/$1.partial" "synthetic/$1"
}
render words "${WORDS:-800000}"
render scenes "${SCENES:-4000}"
render negatives "${NEGATIVES:-3000}" --photos "$LAFITA_DATA/td500/train"

threads=$(( ($(getconf _NPROCESSORS_ONLN) + 1) / 2 ))
runs=()
for model in detector reader; do
  OMP_NUM_THREADS=$threads lafita train "$model" --recipe "recipes/$model.toml" \
    --start-from shipped --out "$out" --minutes "$minutes" | sed -u "s/^/$model: /" &
  runs+=($!)
done
for run in "${runs[@]}"; do wait "$run"; done

for detector in pan boundary; do
  lafita evaluate "$LAFITA_DATA/evarest/dev" --weights "$out" --detector "$detector"
done
python3 -m pytest -q -k cuda tests/test_reading.py tests/test_training.py
LAFITA_WEIGHTS=$out python3 -m benchmarks.speed "$LAFITA_DATA/evarest/dev"
