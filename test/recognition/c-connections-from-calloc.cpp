// The connections are an array from calloc, so none is busy at first.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <pthread.h>
#include <stdlib.h>

struct connection {
  int busy, queries;
};

static struct {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
  connection *all;
  int size;
} db;

static void db_open(int size) {
  db.all = (connection *)calloc(size, sizeof(connection));
  db.size = size;
}

static connection *db_take() {
  pthread_mutex_lock(&db.mutex);
  for (;;) {
    for (int i = 0; i < db.size; i++)
      if (!db.all[i].busy) {
        db.all[i].busy = 1;
        pthread_mutex_unlock(&db.mutex);
        return &db.all[i];
      }
    pthread_cond_wait(&db.freed, &db.mutex);
  }
}

static void db_give(connection *taken) {
  pthread_mutex_lock(&db.mutex);
  taken->busy = 0;
  pthread_cond_signal(&db.freed);
  pthread_mutex_unlock(&db.mutex);
}

int main() {
  db_open(2);
  Pool pool(2);
  for (int i = 0; i < 6; i++)
    pool.post([] {
      connection *first = db_take();
      work();
      connection *second = db_take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-undersized-connections]
      db_give(second);
      db_give(first);
    });
}
