/* In the test VM: stands in for Android's `uinput` tool, and for `getevent`.
 *
 *   uinput COMMANDS [SHELL-COMMAND] > RECORDS
 *
 * Each line of COMMANDS is a letter and three numbers: `i` an ioctl of /dev/uinput and its value,
 * `a` an axis and its range, `c` create the device, `d` a delay in milliseconds, `e` an event.
 * The device is also /dev/input/event9. What evdev reports of it goes to standard output. */
#include <fcntl.h>
#include <glob.h>
#include <linux/uinput.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void check(int holds, const char *what) {
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static void create(int device) {
    struct uinput_setup setup = {.name = "touchscreen"};
    check(!ioctl(device, UI_DEV_SETUP, &setup) && !ioctl(device, UI_DEV_CREATE), "create");
    glob_t found;
    check(!glob("/sys/devices/virtual/input/input*/event*", 0, NULL, &found), "find the node");
    int number = -1;
    sscanf(found.gl_pathv[0], "/sys/devices/virtual/input/input%*d/event%d", &number);
    char node[32], records[4800];
    snprintf(node, sizeof node, "/dev/input/event%d", number);
    unlink("/dev/input/event9");
    int reader = open(node, O_RDONLY);
    check(reader >= 0 && !symlink(node, "/dev/input/event9"), node);
    if (!fork()) {
        close(device);
        for (ssize_t length; (length = read(reader, records, sizeof records)) > 0;)
            check(write(1, records, length) == length, "write");
        _exit(0);
    }
}

int main(int count, char **arguments) {
    FILE *commands = fopen(arguments[1], "r");
    int device = open("/dev/uinput", O_WRONLY), a, b, c;
    check(commands && device >= 0, "open");
    struct timespec due = {0};
    for (char kind; fscanf(commands, " %c %d %d %d", &kind, &a, &b, &c) == 4;) {
        if (kind == 'i') {
            check(!ioctl(device, _IOW(UINPUT_IOCTL_BASE, a, int), b), "configure");
        } else if (kind == 'a') {
            struct uinput_abs_setup axis = {.code = a, .absinfo = {.minimum = b, .maximum = c}};
            check(!ioctl(device, UI_ABS_SETUP, &axis), "axis");
        } else if (kind == 'c') {
            create(device);
            clock_gettime(CLOCK_MONOTONIC, &due);
        } else if (kind == 'd') {
            long nanoseconds = due.tv_nsec + a * 1000000L;
            due = (struct timespec){due.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        } else {
            struct input_event event = {.type = a, .code = b, .value = c};
            check(write(device, &event, sizeof event) == sizeof event, "inject");
        }
    }
    if (count > 2) check(system(arguments[2]) >= 0, arguments[2]);
    usleep(100000);
    ioctl(device, UI_DEV_DESTROY);
    wait(NULL);
    return 0;
}
