/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "probe/warden.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <math.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/process.h"
#include "system/clock.h"

/* A process in a hung file system dies only when that answers. */
#define MOST_SWEEP_SEC 5.0
#define SWEEP_PAUSE_USEC 2000
#define EXIT_NOT_RUN 126

/* Its arguments are the path, the checksum and the probe. */
static const char script[] =
	"lb_path=$1\n"
	"refuse() { printf '%s\\n' \"$lb_path $1\"; exit 1; }\n"
	"[ -e \"$1\" ] || refuse 'is missing'\n"
	"[ -n \"$3\" ] || [ -x \"$1\" ] || refuse 'is not executable'\n"
	"if [ -n \"$2\" ]; then\n"
	"  lb_sum=$(sha256sum <\"$1\") || exit\n"
	"  [ \"sha256:${lb_sum%% *}\" = \"$2\" ] ||\n"
	"    refuse 'does not have the published checksum'\n"
	"fi\n"
	"eval \"set --; $3\"\n";

/* The last line of the output that is not blank. */
typedef struct {
	lb_cause_t line;
	size_t len; /* 0 between lines */
} tail_t;

#define QUIT(...) (dprintf(STDERR_FILENO, __VA_ARGS__), _exit(EXIT_NOT_RUN))

static void become(int64_t uid, uid_t slurm_uid)
{
	const struct passwd *user;

	if (uid <= 0 || uid >= UINT32_MAX || uid == slurm_uid)
		QUIT("a probe never runs as root or SlurmUser");
	if (!(user = getpwuid((uid_t) uid)))
		QUIT("this node has no user with uid %u", (uid_t) uid);
	clearenv();
	setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1);
	setenv("HOME", user->pw_dir, 1);
	setenv("USER", user->pw_name, 1);
	setenv("LOGNAME", user->pw_name, 1);
	if (initgroups(user->pw_name, user->pw_gid) || setgid(user->pw_gid) ||
	    setuid((uid_t) uid) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		QUIT("cannot become uid %u: %m", (uid_t) uid);
}

static _Noreturn void run_probe(json_object *order, uid_t slurm_uid, int output)
{
	int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
	sigset_t none;

	if (dup2(output, STDOUT_FILENO) < 0 ||
	    dup2(output, STDERR_FILENO) < 0 || dup2(null, STDIN_FILENO) < 0 ||
	    setsid() < 0 || chdir("/"))
		QUIT("cannot start: %m");
	if (lb_field(order, "fault"))
		QUIT("%s", lb_field_text(order, "fault"));
	become(lb_field_whole(order, "uid"), slurm_uid);
	/* Whatever the prober was started with is not the deployer's. */
	syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
	signal(SIGPIPE, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execl("/bin/sh", "sh", "-c", script, "probe",
	      lb_field_text(order, "path"), lb_field_text(order, "checksum"),
	      lb_field_text(order, "probe"), NULL);
	QUIT("cannot run /bin/sh: %m");
}

/* Returns false at the end of the output. */
static bool read_tail(int output, tail_t *tail)
{
	char bytes[4096];
	ssize_t got = read(output, bytes, sizeof(bytes));

	for (ssize_t i = 0; i < got; i++) {
		char c = bytes[i];

		if (c == '\n' || c == '\r') {
			tail->len = 0;
		} else if (tail->len + 1 < sizeof(tail->line.text) &&
			   (tail->len || (c != ' ' && c != '\t'))) {
			tail->line.text[tail->len++] =
				(char) (c < ' ' || c > '~' ? '?' : c);
			tail->line.text[tail->len] = '\0';
		}
	}
	return got > 0;
}

/* Returns whether it has ended. It is not reaped, so its id stays its own. */
static bool watch(pid_t probe, int output, int signals, double timeout_sec,
		  tail_t *tail)
{
	struct pollfd fds[] = {{.fd = signals, .events = POLLIN},
			       {.fd = output, .events = POLLIN}};
	double until_sec = lb_now_sec() + timeout_sec, left_sec;
	struct signalfd_siginfo signal;

	while ((left_sec = until_sec - lb_now_sec()) > 0) {
		siginfo_t end = {0};

		poll(fds, 2, (int) ceil(fmin(left_sec, 60) * 1000));
		if (fds[1].revents && !read_tail(output, tail))
			fds[1].fd = -1;
		if (fds[0].revents &&
		    read(signals, &signal, sizeof(signal)) > 0 &&
		    signal.ssi_signo != SIGCHLD)
			break;
		if (!waitid(P_PID, (id_t) probe, &end,
			    WEXITED | WNOHANG | WNOWAIT) &&
		    end.si_pid)
			return true;
	}
	return false;
}

static void kill_children(void)
{
	int root = open("/", O_DIRECTORY | O_CLOEXEC);
	DIR *dir = opendir("/proc");
	const struct dirent *entry;
	lb_process_t process;

	while (dir && (entry = readdir(dir))) {
		int pid = (int) strtol(entry->d_name, NULL, 10);

		if (pid > 0 && lb_process_read(root, pid, &process) &&
		    process.parent == getpid()) {
			/* A group of its own making, if it has one. */
			kill(-pid, SIGKILL);
			kill(pid, SIGKILL);
		}
	}
	if (dir)
		closedir(dir);
	close(root);
}

/* Orphans become its children, a generation at a time. Gives probe's status. */
static int sweep(pid_t probe)
{
	double until_sec = lb_now_sec() + MOST_SWEEP_SEC;
	int status, probe_status = 0;
	pid_t pid;

	kill(-probe, SIGKILL);
	while ((pid = waitpid(-1, &status, WNOHANG)) >= 0 &&
	       lb_now_sec() < until_sec) {
		if (pid == probe)
			probe_status = status;
		if (!pid) {
			kill_children();
			usleep(SWEEP_PAUSE_USEC);
		}
	}
	return probe_status;
}

static void tell(int verdict, bool ended, int status, double timeout_sec,
		 const tail_t *tail)
{
	if (!ended)
		dprintf(verdict, "-the probe did not end within %g s",
			timeout_sec);
	else if (!status)
		dprintf(verdict, "+");
	else if (WIFSIGNALED(status))
		dprintf(verdict, "-the probe died of signal %d",
			WTERMSIG(status));
	else if (*tail->line.text)
		dprintf(verdict, "-%s", tail->line.text);
	else
		dprintf(verdict, "-the probe exited with %d",
			WEXITSTATUS(status));
}

static _Noreturn void guard(json_object *order, uid_t slurm_uid,
			    double timeout_sec, int verdict)
{
	int output[2], signals, status;
	tail_t tail = {0};
	sigset_t taken;
	pid_t probe;
	bool ended;

	sigemptyset(&taken);
	sigaddset(&taken, SIGCHLD);
	sigaddset(&taken, SIGHUP);
	sigaddset(&taken, SIGINT);
	sigaddset(&taken, SIGTERM);
	if (sigprocmask(SIG_SETMASK, &taken, NULL) ||
	    (signals = signalfd(-1, &taken, SFD_CLOEXEC)) < 0 ||
	    prctl(PR_SET_PDEATHSIG, SIGTERM) ||
	    prctl(PR_SET_CHILD_SUBREAPER, 1) || pipe2(output, O_CLOEXEC) ||
	    (probe = fork()) < 0) {
		dprintf(verdict, "-cannot start: %m");
		_exit(EXIT_FAILURE);
	}
	if (!probe)
		run_probe(order, slurm_uid, output[1]);
	close(output[1]);
	ended = watch(probe, output[0], signals, timeout_sec, &tail);
	status = sweep(probe);
	fcntl(output[0], F_SETFL, O_NONBLOCK);
	/* No more than a pipe holds, should a writer have survived. */
	for (int turn = 0; turn < 256 && read_tail(output[0], &tail); turn++)
		continue;
	tell(verdict, ended, status, timeout_sec, &tail);
	_exit(EXIT_SUCCESS);
}

int lb_warden_start(lb_warden_t *warden, json_object *order, uid_t slurm_uid,
		    double timeout_sec)
{
	int verdict[2];
	pid_t pid;

	if (pipe2(verdict, O_CLOEXEC))
		return -1;
	if (!(pid = fork()))
		guard(order, slurm_uid, timeout_sec, verdict[1]);
	close(verdict[1]);
	if (pid < 0) {
		close(verdict[0]);
		return -1;
	}
	*warden = (lb_warden_t){pid, verdict[0]};
	return 0;
}

lb_cause_t lb_warden_finish(const lb_warden_t *warden)
{
	lb_cause_t cause = {"the probe was cut short"};
	char verdict[1 + sizeof(cause.text)] = "";

	if (read(warden->fd, verdict, sizeof(verdict) - 1) > 0)
		memcpy(cause.text, verdict + 1, sizeof(cause.text));
	close(warden->fd);
	waitpid(warden->pid, NULL, 0);
	return cause;
}
