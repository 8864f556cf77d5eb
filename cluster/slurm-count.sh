#!/usr/bin/env bash
# Counts or compares on a Slurm cluster: a job array with one shard for each task, then a job that merges them.
# More shards than an array may have go into several arrays.
#
#   slurm-count.sh FOLDER SHARDS PROBLEM [FLAGS OF queens count...]
#   slurm-count.sh FOLDER SHARDS compare [ARGUMENTS OF queens compare...]
#   SBATCH_TIMELIMIT=4:00:00 CPUS=8 slurm-count.sh n23 64 23
#
# FOLDER must be on a file system that all nodes share. The answer appears in FOLDER/count.txt,
# or for a sweep in FOLDER/report.json and FOLDER/report.html.
# A task that is killed, or nears its time limit, is requeued and goes on from its checkpoint. The
# same command may be given again; finished shards then end at once.
#
# QUEENS is the program (default: queens), CPUS the threads of each task (default: 1). Partition,
# account and time limit come from Slurm's own SBATCH_* variables.
set -euo pipefail

readonly MOST_REQUEUES=100

fail() {
    echo "$1" >&2
    exit 2
}

# The most tasks that one array may have. Indices start at 1, and must stay below MaxArraySize.
array_limit() {
    local config size tasks
    config=$(scontrol show config)
    size=$(sed -n 's/^MaxArraySize *= *//p' <<<"$config")
    tasks=$(sed -n 's/^SchedulerParameters.*max_array_tasks=\([0-9]*\).*/\1/p' <<<"$config")
    size=$((${size:-1001} - 1))
    echo $((${tasks:-size} < size ? ${tasks:-size} : size))
}

submit() {
    local folder=$1 shards=$2 result=count.txt queens scontrol limit logs before name job jobs=()
    [[ $3 != compare ]] || result=report.html
    # A job may get none of this environment, so all that it needs goes into its arguments.
    queens=$(command -v "${QUEENS:-queens}") || fail "queens is not on the PATH; set QUEENS"
    scontrol=$(command -v scontrol) || fail "scontrol is not on the PATH; run this on a Slurm cluster"
    limit=$(array_limit)
    ((limit > 0)) || fail "this cluster allows no job arrays (MaxArraySize); see the recipe for GNU parallel"
    mkdir -p "$folder"/{checkpoints,shards,logs}
    # In a log's path Slurm gives % a meaning.
    logs="${folder//%/%%}/logs"
    for ((before = 0; before < shards; before += limit)); do
        name=$( ((before == 0)) || echo "$before+")
        if ! job=$(sbatch --parsable --job-name=queens --array="1-$((shards - before < limit ? shards - before : limit))" \
            --cpus-per-task="${CPUS:-1}" --requeue --signal=B:USR1@60 --open-mode=append \
            --output="$logs/$name%a.log" "$0" --task "$queens" "$scontrol" "$before" "$@"); then
            ((${#jobs[@]} == 0)) || scancel "${jobs[@]}"
            fail "Slurm took $before of the $shards tasks and refused the next, so none will run. If that is its limit on queued jobs, use fewer shards."
        fi
        jobs+=("${job%%;*}")
    done
    printf '%s\n' "${jobs[@]}" >"$folder/job-id"
    sbatch --quiet --job-name=queens-merge --dependency="afterany$(printf ':%s' "${jobs[@]}")" \
        --output="$logs/merge.log" "$0" --merge "$queens" "$folder" "$3"
    echo "Submitted as ${jobs[*]}. The result will be in $folder/$result, any complaint in $folder/logs."
}

task() {
    local queens=$1 scontrol=$2 index=$(($3 + SLURM_ARRAY_TASK_ID)) folder=$4 shards=$5 status=0 counter
    shift 5
    if [[ $1 == compare ]]; then
        "$queens" "$@" --shard "$index/$shards" --resume --output "$folder/checkpoints/$index.json" &
    else
        "$queens" count "$@" --shard "$index/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" --format json \
            --checkpoint "$folder/checkpoints/$index.json" >"$folder/shards/.$index.json" &
    fi
    counter=$!
    # The signal ends the first wait early, while queens is still saving.
    trap 'kill -TERM "$counter"; wait "$counter" || true' USR1
    wait "$counter" || status=$?

    # A sweep that found a wrong answer has finished too, and its report says so.
    if [[ $1 == compare ]] && ((status == 0 || status == 4)); then
        cp "$folder/checkpoints/$index.json" "$folder/shards/.$index.json"
        status=0
    fi
    if ((status == 0)); then
        mv "$folder/shards/.$index.json" "$folder/shards/$index.json"
    elif ((status > 128 || status == 3)) && ((${SLURM_RESTART_COUNT:-0} < MOST_REQUEUES)); then
        echo "Shard $index stopped with status $status, and is requeued."
        "$scontrol" requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    fi
    return "$status"
}

merge() {
    if [[ $3 == compare ]]; then
        "$1" report "$2/shards" --output "$2/report.json" || (($? == 4))
        "$1" report "$2/report.json" --output "$2/report.html"
    else
        "$1" merge "$2/shards" >"$2/.count.txt"
        mv "$2/.count.txt" "$2/count.txt"
    fi
}

case ${1-} in
--task) task "${@:2}" ;;
--merge) merge "$2" "$3" "${4-}" ;;
*)
    if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
        fail "usage: $0 FOLDER SHARDS PROBLEM [FLAGS OF queens count...], or $0 FOLDER SHARDS compare [ARGUMENTS...]"
    fi
    submit "$@"
    ;;
esac
