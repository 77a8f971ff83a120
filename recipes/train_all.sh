#!/usr/bin/env bash
# Trains every model onward from the shipped weights, side by side, then scores, tests and times
# the result. It uses CUDA when there is one, and needs no network once the fonts are installed.
#
#   LAFITA_DATA=FOLDER recipes/train_all.sh MINUTES [OUT]
#
# Run it again to resume. MODELS names those to train first. FONTS, WORDS, SCENES and NEGATIVES
# set the font folder and counts.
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

train() {
  lafita train "$1" --recipe "recipes/$1.toml" --start-from shipped --out "$out" \
    --minutes "$2" | sed -u "s/^/$1: /"
}
read -ra models <<<"${MODELS:-detector reader patch-reader handwriting close-up}"
threads=$(( ($(getconf _NPROCESSORS_ONLN) + ${#models[@]} - 1) / ${#models[@]} ))
runs=()
for model in "${models[@]}"; do
  OMP_NUM_THREADS=$threads train "$model" "$minutes" &
  runs+=($!)
done
for run in "${runs[@]}"; do wait "$run"; done
# The heads read the detector's features, so they come last, on the detector in $out if it has one.
train pan-heads "$(python3 -c "print($minutes / 4)")"

for detector in pan boundary; do
  lafita evaluate "$LAFITA_DATA/evarest/dev" --weights "$out" --detector "$detector"
done
lafita evaluate "$LAFITA_DATA/handwriting/lines-dev" --weights "$out"
python3 -m pytest -q -k cuda tests/test_reading.py tests/test_training.py
LAFITA_WEIGHTS=$out python3 -m benchmarks.speed "$LAFITA_DATA/evarest/dev"
