#!/bin/sh
# A node's configuration step. Heat's script hook passes the deployment's inputs as variables, and
# reports this script's exit status and output.
set -eu

credential() {
    python3 -c 'import json, os, sys
print(json.loads(os.environ["completion_signal"]).get(sys.argv[1]) or "")' "$1"
}

# The wait condition only learns that the step has ended; the exit status says how. Heat would keep
# a FAILURE and fail the retry with it, and silence would hold the stack until the timeout.
report_completion() {
    OS_AUTH_URL=$(credential auth_url) \
    OS_USER_ID=$(credential user_id) \
    OS_PASSWORD=$(credential password) \
    OS_PROJECT_ID=$(credential project_id) \
    OS_REGION_NAME=$(credential region_name) \
        openstack stack resource signal "$deploy_stack_id" CompletionHandle \
        --data '{"status": "SUCCESS", "id": "ended"}'
}

# Only nodes of a role with a completion_timeout have a wait condition.
if [ -n "${completion_signal:-}" ]; then
    trap report_completion EXIT
fi

# Write the node's data into its files, and let the image act on them.
os-apply-config
/usr/libexec/overcloud/configure
