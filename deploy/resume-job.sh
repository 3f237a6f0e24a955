#!/bin/sh
# Usage: resume-job.sh STATE_DIR [JOB_ARGUMENT]...
# Starts a JobManager with the job, from the newest snapshot under STATE_DIR. Without high
# availability Flink itself would start it empty.
set -eu
state=$1
shift

# Bytes 8 to 15 of the metadata are the checkpoint's number, which savepoints share.
newest=$(
  find "$state" -maxdepth 4 -name _metadata | while read -r file; do
    echo "$(od -An -j8 -N8 -tx1 "$file" | tr -d ' ') ${file%/_metadata}"
  done | sort | tail -n 1 | cut -d ' ' -f 2-
)

# Without the --, Flink takes --config for its own --configDir.
set -- --job-classname io.tapline.job.TaplineJob -- "$@"
case $newest in
  '') ;;
  # Claimed, so that Flink deletes it once there is a newer one.
  */chk-*) set -- -Dexecution.state-recovery.claim-mode=CLAIM --fromSavepoint "$newest" "$@" ;;
  *) set -- --fromSavepoint "$newest" "$@" ;;
esac
exec "$FLINK_HOME/bin/standalone-job.sh" start-foreground "$@"
