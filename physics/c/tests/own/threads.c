// Worlds on separate threads, and workers within one.
#include <dirent.h>
#include <pthread.h>
#include <sched.h>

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

void threads(void) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    Game shared = {2}, games[] = {{1}, {1}, {2}};
    play(&shared);
    CHECK(shared.workers == 2 && (shared.threads_seen == 2 || CPU_COUNT(&cores) == 1));

    pthread_t threads[COUNT(games)];
    for (int i = 0; i < COUNT(games); i++) pthread_create(&threads[i], NULL, play, &games[i]);
    for (int i = 0; i < COUNT(games); i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < COUNT(games); i++) CHECK(games[i].hash == shared.hash);
}
