# Runs `curate`, whether or not its environment is activated. Written by `curate init`.

# The environment of the DVC that started us comes first.
beside_dvc=
if [ -n "${DVC_STAGE:-}" ] && [ -r "/proc/$PPID/cmdline" ]; then
  python=$(tr '\0' '\n' <"/proc/$PPID/cmdline" | head -n 1)
  case $python in /*) beside_dvc=${python%/*}/curate ;; esac
fi

for curate in "$beside_dvc" "$(command -v curate)" .venv/bin/curate .cache/curate; do
  if [ -x "$curate" ]; then exec "$curate" "$@"; fi
done
echo "Error: \`curate\` was not found. Activate the environment that holds inequality-curation." >&2
exit 2
