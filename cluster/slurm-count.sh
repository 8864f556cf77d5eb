#!/usr/bin/env bash
# Counts on a Slurm cluster: a job array with one shard for each task, then a job that merges them.
#
#   slurm-count.sh FOLDER SHARDS PROBLEM [FLAGS OF queens count...]
#   SBATCH_TIMELIMIT=4:00:00 CPUS=8 slurm-count.sh n23 64 23
#
# FOLDER must be on a file system that all nodes share. The answer appears in FOLDER/count.txt.
# A task that is killed, or nears its time limit, is requeued and goes on from its checkpoint. The
# same command may be given again; finished shards then end at once.
#
# QUEENS is the program (default: queens), CPUS the threads of each task (default: 1). Partition,
# account and time limit come from Slurm's own SBATCH_* variables.
set -euo pipefail

readonly MOST_REQUEUES=100

submit() {
    local folder=$1 shards=$2 logs job
    mkdir -p "$folder"/{checkpoints,shards,logs}
    QUEENS=$(command -v "${QUEENS:-queens}") || { echo "queens is not on the PATH; set QUEENS" >&2; exit 2; }
    export QUEENS
    # In a log's path Slurm gives % a meaning.
    logs="${folder//%/%%}/logs"
    job=$(sbatch --parsable --job-name=queens --array="1-$shards" --cpus-per-task="${CPUS:-1}" \
        --requeue --signal=B:USR1@60 --open-mode=append --output="$logs/%a.log" "$0" --task "$@")
    job=${job%%;*}
    echo "$job" >"$folder/job-id"
    sbatch --quiet --job-name=queens-merge --dependency="afterany:$job" --output="$logs/merge.log" \
        "$0" --merge "$folder"
    echo "Submitted job array $job. The count will be in $folder/count.txt, any complaint in $folder/logs."
}

task() {
    local folder=$1 shards=$2 index=$SLURM_ARRAY_TASK_ID status=0 counter
    shift 2
    "$QUEENS" count "$@" --shard "$index/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" --format json \
        --checkpoint "$folder/checkpoints/$index.json" >"$folder/shards/.$index.json" &
    counter=$!
    # The signal ends the first wait early, while queens is still saving.
    trap 'kill -TERM "$counter"; wait "$counter" || true' USR1
    wait "$counter" || status=$?

    if ((status == 0)); then
        mv "$folder/shards/.$index.json" "$folder/shards/$index.json"
    elif ((status > 128 || status == 3)) && ((${SLURM_RESTART_COUNT:-0} < MOST_REQUEUES)); then
        echo "Shard $index stopped with status $status, and is requeued."
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$index"
    fi
    return "$status"
}

merge() {
    "$QUEENS" merge "$1/shards" >"$1/.count.txt"
    mv "$1/.count.txt" "$1/count.txt"
}

case ${1-} in
--task) task "${@:2}" ;;
--merge) merge "$2" ;;
*)
    if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
        echo "usage: $0 FOLDER SHARDS PROBLEM [FLAGS OF queens count...]" >&2
        exit 2
    fi
    submit "$@"
    ;;
esac
