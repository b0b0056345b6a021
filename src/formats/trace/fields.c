/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/trace/fields.h"

#include <ctype.h>
#include <math.h>

#include "core/number.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

typedef enum {
	TEXT,
	WORD,
	HOSTS,
	TRES,
	ID,
	STATE,
	EXIT_CODE,
	TIME,
	DURATION,
	SECONDS,
	MINUTES,
	AMOUNT,
	BYTES,
	MEMORY
} kind_t;

static const char *const expected[] = {
	[WORD] = "a name",
	[HOSTS] = "a host list",
	[TRES] = "a list such as cpu=4,mem=8G",
	[ID] = "a job id",
	[STATE] = "a job state",
	[EXIT_CODE] = "an exit code such as 0:0",
	[TIME] = "a time such as 2024-01-31T09:30:00",
	[DURATION] = "a duration such as 1-02:30:00",
	[SECONDS] = "a whole number of seconds",
	[MINUTES] = "a whole number of minutes",
	[AMOUNT] = "a count",
	[BYTES] = "a size such as 512K",
	[MEMORY] = "a size such as 4G",
};

static const struct {
	const char *name;
	kind_t kind;
} fields[LB_F_COUNT] = {
	[LB_F_OTHER] = {"", TEXT},
	[LB_F_ADMIN_COMMENT] = {"AdminComment", TEXT},
	[LB_F_ALLOC_CPUS] = {"AllocCPUS", AMOUNT},
	[LB_F_ALLOC_NODES] = {"AllocNodes", AMOUNT},
	[LB_F_ALLOC_TRES] = {"AllocTRES", TRES},
	[LB_F_AVE_CPU] = {"AveCPU", DURATION},
	[LB_F_AVE_DISK_READ] = {"AveDiskRead", BYTES},
	[LB_F_AVE_DISK_WRITE] = {"AveDiskWrite", BYTES},
	[LB_F_AVE_RSS] = {"AveRSS", BYTES},
	[LB_F_COMMENT] = {"Comment", TEXT},
	[LB_F_CONSTRAINTS] = {"Constraints", TEXT},
	[LB_F_ELAPSED] = {"Elapsed", DURATION},
	[LB_F_ELAPSED_RAW] = {"ElapsedRaw", SECONDS},
	[LB_F_END] = {"End", TIME},
	[LB_F_EXIT_CODE] = {"ExitCode", EXIT_CODE},
	[LB_F_JOB_ID] = {"JobID", ID},
	[LB_F_JOB_ID_RAW] = {"JobIDRaw", ID},
	[LB_F_JOB_NAME] = {"JobName", TEXT},
	[LB_F_MAX_DISK_READ] = {"MaxDiskRead", BYTES},
	[LB_F_MAX_DISK_WRITE] = {"MaxDiskWrite", BYTES},
	[LB_F_MAX_RSS] = {"MaxRSS", BYTES},
	[LB_F_NCPUS] = {"NCPUS", AMOUNT},
	[LB_F_NNODES] = {"NNodes", AMOUNT},
	[LB_F_NODE_LIST] = {"NodeList", HOSTS},
	[LB_F_NTASKS] = {"NTasks", AMOUNT},
	[LB_F_REQ_CPUS] = {"ReqCPUS", AMOUNT},
	[LB_F_REQ_MEM] = {"ReqMem", MEMORY},
	[LB_F_REQ_NODES] = {"ReqNodes", AMOUNT},
	[LB_F_REQ_TRES] = {"ReqTRES", TRES},
	[LB_F_START] = {"Start", TIME},
	[LB_F_STATE] = {"State", STATE},
	[LB_F_SUBMIT] = {"Submit", TIME},
	[LB_F_SUBMIT_LINE] = {"SubmitLine", TEXT},
	[LB_F_SUSPENDED] = {"Suspended", DURATION},
	[LB_F_SYSTEM_COMMENT] = {"SystemComment", TEXT},
	[LB_F_SYSTEM_CPU] = {"SystemCPU", DURATION},
	[LB_F_TIMELIMIT] = {"Timelimit", DURATION},
	[LB_F_TIMELIMIT_RAW] = {"TimelimitRaw", MINUTES},
	[LB_F_TOTAL_CPU] = {"TotalCPU", DURATION},
	[LB_F_USAGE_IN] = {"TRESUsageInTot", TRES},
	[LB_F_USAGE_OUT] = {"TRESUsageOutTot", TRES},
	[LB_F_UID] = {"UID", AMOUNT},
	[LB_F_USER] = {"User", WORD},
	[LB_F_USER_CPU] = {"UserCPU", DURATION},
	[LB_F_WORK_DIR] = {"WorkDir", TEXT},
};

static const struct {
	const char *name, *code;
	int value;
} states[] = {
	{"COMPLETED", "CD", LB_RUN_COMPLETED},
	{"FAILED", "F", LB_RUN_FAILED},
	{"CANCELLED", "CA", LB_RUN_CANCELLED},
	{"TIMEOUT", "TO", LB_RUN_TIMED_OUT},
	{"OUT_OF_MEMORY", "OOM", LB_RUN_FAILED},
	{"DEADLINE", "DL", LB_RUN_TIMED_OUT},
	{"SPECIAL_EXIT", "SE", LB_RUN_FAILED},
	{"LAUNCH_FAILED", "LF", LB_RUN_INTERRUPTED},
	{"BOOT_FAIL", "BF", LB_RUN_INTERRUPTED},
	{"NODE_FAIL", "NF", LB_RUN_INTERRUPTED},
	{"PREEMPTED", "PR", LB_RUN_INTERRUPTED},
	{"REQUEUED", "RQ", LB_RUN_INTERRUPTED},
	{"REQUEUE_FED", "RF", LB_RUN_INTERRUPTED},
	{"REQUEUE_HOLD", "RH", LB_RUN_INTERRUPTED},
	/* The job goes on in another row. */
	{"RESIZING", "RS", LB_RUN_INTERRUPTED},
	{"PENDING", "PD", LB_STATE_WAITING},
	{"RESV_DEL_HOLD", "RD", LB_STATE_WAITING},
	/* It ran on another cluster of the federation. */
	{"REVOKED", "RV", LB_STATE_WAITING},
	{"RUNNING", "R", LB_STATE_ACTIVE},
	{"SUSPENDED", "S", LB_STATE_ACTIVE},
	{"COMPLETING", "CG", LB_STATE_ACTIVE},
	{"CONFIGURING", "CF", LB_STATE_ACTIVE},
	{"SIGNALING", "SI", LB_STATE_ACTIVE},
	{"STAGE_OUT", "SO", LB_STATE_ACTIVE},
	{"STOPPED", "ST", LB_STATE_ACTIVE},
};

static const char *const unknowns[] = {"Unknown", "None", "Partition_Limit",
				       "INVALID", "N/A",  "NA",
				       "NaN",	  "NULL"};

lb_field_t lb_field_find(const char *name, size_t len, bool may_abbreviate)
{
	char plain[24] = "";
	size_t used = 0;

	for (size_t i = 0; i < len && name[i] != '%'; i++) {
		if (used == sizeof(plain) - 1)
			return LB_F_OTHER;
		if (!strchr(" \t_\"", name[i]))
			plain[used++] = name[i];
	}
	may_abbreviate = may_abbreviate && used >= 3;
	for (lb_field_t field = LB_F_OTHER + 1; field < LB_F_COUNT; field++)
		if (!strncasecmp(fields[field].name, plain,
				 used + !may_abbreviate))
			return field;
	return LB_F_OTHER;
}

const char *lb_field_name(lb_field_t field)
{
	return fields[field].name;
}

bool lb_field_is_text(lb_field_t field)
{
	return field != LB_F_OTHER && fields[field].kind == TEXT;
}

bool lb_field_is_tres(lb_field_t field)
{
	return fields[field].kind == TRES;
}

static bool take_number(const char **at, uint32_t *number)
{
	size_t len = strspn(*at, LB_DIGITS);

	*at += len;
	return lb_read_uint32(*at - len, len, number);
}

bool lb_job_id_read(const char *text, lb_job_id_t *id)
{
	uint32_t job, offset = 0;

	*id = (lb_job_id_t){.index = LB_NO_TASK};
	if (!take_number(&text, &job))
		return false;
	id->is_range = text[0] == '_' && text[1] == '[';
	if (!id->is_range && (*text == '_' || *text == '+')) {
		uint32_t *number = *text++ == '_' ? &id->index : &offset;

		if (!take_number(&text, number))
			return false;
	}
	id->job = (uint64_t) job + offset;
	/* A spreadsheet may have taken 12.1 for a number, and saved 12,1. */
	id->is_step = (*text == '.' || *text == ',') && text[1];
	return id->is_range || id->is_step || !*text;
}

/* The first word counts: CANCELLED by 1000. */
static double read_state(const char *text)
{
	size_t len = strcspn(text, " +");

	for (size_t i = 0; i < COUNT(states); i++)
		if ((!strncasecmp(text, states[i].name, len) &&
		     (!states[i].name[len] || (len > 7 && text[len] == '+'))) ||
		    !strcasecmp(text, states[i].code))
			return states[i].value;
	return NAN;
}

static double whole(double value)
{
	return value == floor(value) && value <= UINT32_MAX ? value : NAN;
}

static double read_value(kind_t kind, const char *text, lb_zone_t *zone)
{
	size_t len = strlen(text);
	lb_job_id_t id;
	double value;

	switch (kind) {
	case TEXT:
		return 0;
	case WORD:
		return strchr(text, '|') ? NAN : 0;
	case HOSTS:
		return strpbrk(text, "|=") ? NAN : 0;
	case TRES:
		return strchr(text, '=') ? 0 : NAN;
	case ID:
		return lb_job_id_read(text, &id) ? 0 : NAN;
	case STATE:
		return read_state(text);
	case EXIT_CODE:
		if (text[strspn(text, LB_DIGITS ":-")])
			return NAN;
		return text[strspn(text, "0:")] != '\0';
	case TIME:
		return lb_trace_time(text, zone);
	case DURATION:
		return lb_trace_duration(text, len);
	case SECONDS:
		return whole(lb_trace_number(text, len));
	case MINUTES:
		return 60 * whole(lb_trace_number(text, len));
	case AMOUNT:
		value = lb_trace_size(text, len, 1);
		/* 1.95K is rounded. */
		return whole(isalpha((unsigned char) text[len - 1])
				     ? round(value)
				     : value);
	case BYTES:
		return lb_trace_size(text, len, 1);
	case MEMORY:
		return lb_trace_size(
			text, len - !!strchr("ncNC?", text[len - 1]), LB_MIB);
	}
	return NAN;
}

const char *lb_field_read(lb_field_t field, const char *text, lb_zone_t *zone,
			  double *value)
{
	kind_t kind = fields[field].kind;

	*value = *text ? read_value(kind, text, zone) : NAN;
	if (!*text || !isnan(*value))
		return NULL;
	if ((field == LB_F_TIMELIMIT || field == LB_F_TIMELIMIT_RAW) &&
	    !strcasecmp(text, "UNLIMITED")) {
		*value = INFINITY;
		return NULL;
	}
	for (size_t i = 0; i < COUNT(unknowns); i++)
		if (!strcasecmp(text, unknowns[i]))
			return NULL;
	return expected[kind];
}
