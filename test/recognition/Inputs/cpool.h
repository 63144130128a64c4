// C-style pthread pool over an intrusive linked list.
#pragma once
#include <pthread.h>

struct tp_work { void (*fn)(void *); void *arg; tp_work *next; };
struct tp_pool {
  pthread_mutex_t mu;
  pthread_cond_t has_work, idle;
  tp_work *head, *tail;
  pthread_t *threads;
  int nthreads, outstanding, stop;
};
inline void *tp_main(void *opaque) {
  tp_pool *p = (tp_pool *)opaque;
  for (;;) {
    pthread_mutex_lock(&p->mu);
    while (!p->head && !p->stop) pthread_cond_wait(&p->has_work, &p->mu);
    tp_work *w = p->head;
    if (!w) { pthread_mutex_unlock(&p->mu); return nullptr; }
    if (!(p->head = w->next)) p->tail = nullptr;
    pthread_mutex_unlock(&p->mu);
    w->fn(w->arg);
    delete w;
    pthread_mutex_lock(&p->mu);
    if (--p->outstanding == 0) pthread_cond_broadcast(&p->idle);
    pthread_mutex_unlock(&p->mu);
  }
}
inline tp_pool *tp_create(int n) {
  tp_pool *p = new tp_pool();
  pthread_mutex_init(&p->mu, nullptr);
  pthread_cond_init(&p->has_work, nullptr);
  pthread_cond_init(&p->idle, nullptr);
  p->nthreads = n;
  p->threads = new pthread_t[n];
  for (int i = 0; i < n; i++) pthread_create(&p->threads[i], nullptr, tp_main, p);
  return p;
}
inline void tp_add(tp_pool *p, void (*fn)(void *), void *arg) {
  tp_work *w = new tp_work{fn, arg, nullptr};
  pthread_mutex_lock(&p->mu);
  if (p->tail) p->tail->next = w; else p->head = w;
  p->tail = w;
  p->outstanding++;
  pthread_cond_signal(&p->has_work);
  pthread_mutex_unlock(&p->mu);
}
inline void tp_wait(tp_pool *p) {
  pthread_mutex_lock(&p->mu);
  while (p->outstanding) pthread_cond_wait(&p->idle, &p->mu);
  pthread_mutex_unlock(&p->mu);
}
inline void tp_destroy(tp_pool *p) {
  pthread_mutex_lock(&p->mu);
  p->stop = 1;
  pthread_cond_broadcast(&p->has_work);
  pthread_mutex_unlock(&p->mu);
  for (int i = 0; i < p->nthreads; i++) pthread_join(p->threads[i], nullptr);
  delete[] p->threads;
  delete p;
}
