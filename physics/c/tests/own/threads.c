// Worlds on separate threads, and workers within one.
#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "check.h"

enum { UNITS = 6000 };

typedef struct {
    int workers, threads_seen;
    uint64_t hash;
} Game;

static bool most_pairs(b2ShapeId a, b2ShapeId b, void* context) {
    return (b2Shape_GetBody(a).index1 + b2Shape_GetBody(b).index1) % 7 != 0;
}

static int thread_count(void) {
    DIR* tasks = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent* it; (it = readdir(tasks));) count += it->d_name[0] != '.';
    return closedir(tasks), count;
}

static void* play(void* context) {
    Game* game = context;
    b2BodyId* units = malloc(UNITS * sizeof *units);
    b2WorldId world = make_battle(units, UNITS, game->workers);
    b2World_SetCustomFilterCallback(world, most_pairs, NULL);
    run(world, 4);
    game->threads_seen = thread_count(), game->workers = thWorld_GetWorkerCount(world);
    thWorld_SetWorkerCount(world, 1), run(world, 2);
    game->hash = thWorld_GetStateHash(world);
    b2DestroyWorld(world), free(units);
    return NULL;
}

static _Thread_local bool is_caller;
static pthread_key_t key;
static atomic_int helpers;

// It is slow, so that a thread that was not joined is still counted.
static void on_exit_of_helper(void* value) { usleep(50000), helpers--; }

static bool count_helper(b2ShapeId a, b2ShapeId b, void* context) {
    if (!is_caller && !pthread_getspecific(key)) pthread_setspecific(key, &key), helpers++;
    // The caller leaves time for a helper to take some of the work.
    if (is_caller && !helpers) sched_yield();
    return true;
}

static int helpers_after_destruction(void) {
    static b2BodyId units[UNITS];
    is_caller = true, pthread_key_create(&key, on_exit_of_helper);
    b2WorldId world = make_battle(units, UNITS, 2);
    b2World_SetCustomFilterCallback(world, count_helper, NULL), run(world, 1);
    for (int i = 0; i < 500 && !helpers && thread_count() > 1; i++) run(world, 1);
    CHECK(helpers == 1 || thread_count() == 1);
    b2DestroyWorld(world);
    return helpers;
}

void threads(void) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    Game shared = {2}, games[] = {{1}, {1}, {2}};
    play(&shared);
    CHECK(shared.workers == 2 && (shared.threads_seen == 2 || CPU_COUNT(&cores) == 1));
    // A program may unload the library as soon as its last world is destroyed.
    CHECK(helpers_after_destruction() == 0);

    pthread_t threads[COUNT(games)];
    for (int i = 0; i < COUNT(games); i++) pthread_create(&threads[i], NULL, play, &games[i]);
    for (int i = 0; i < COUNT(games); i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < COUNT(games); i++) CHECK(games[i].hash == shared.hash);
}
