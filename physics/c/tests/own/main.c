#include "check.h"

void refusals(void), crowds(void), queries(void), events(void),
    snapshots(const char* fixture), threads(void);

static int asserts, logs, failures;
static char cause[512], function[64], line[512];

static int on_assert(const char* condition, const char* file, int number) {
    snprintf(cause, sizeof cause, "%s", condition), snprintf(function, sizeof function, "%s", file);
    // An answer of 1 asks for a breakpoint, which the library must not make.
    return ++asserts;
}

static void on_log(const char* message) { snprintf(line, sizeof line, "%s", message), logs++; }

bool was_refused(const char* words) {
    bool holds = asserts == 1 && logs == 1 && strstr(cause, words) && strstr(line, cause) &&
                 *function && strstr(line, function);
    if (holds) asserts = logs = 0;
    return holds;
}

void check(bool holds, const char* text, const char* file, int number) {
    if (holds && asserts == 0) return;
    printf("%s:%d: %s: failed, after %d refusals. The last was: %s\n", file, number, text, asserts,
           line);
    failures++, asserts = logs = 0;
}

int main(int count, char** arguments) {
    if (count != 2) return puts("usage: own FIXTURE"), 2;
    b2SetAssertFcn(on_assert), b2SetLogFcn(on_log);
    b2Version version = thGetVersion();
    CHECK(version.major == THRONG_VERSION_MAJOR && version.minor == THRONG_VERSION_MINOR &&
          version.revision == THRONG_VERSION_PATCH);
    refusals(), crowds(), queries(), events(), snapshots(arguments[1]);
    CHECK(b2GetByteCount() == 0);
    threads();
    CHECK(true);
    printf("%d checks failed\n", failures);
    return failures > 0;
}
