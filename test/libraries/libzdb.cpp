// libzdb's pool gives null when it is empty. That cannot hang, but the pool can
// still be too small for a declared demand.
// RUN: %check_pooltidy %s -- $(pkg-config --cflags zdb)

#include <pooltidy/annotations.h>
#include <zdb.h>

void twentyByDefault(URL_T url) {
  POOLTIDY_DEMAND(10, 3) ConnectionPool_T pool = ConnectionPool_new(url);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'pool' has 20 connections{{.*}} [pool-undersized-connections]
  ConnectionPool_start(pool);
}

void raised(URL_T url) {
  POOLTIDY_DEMAND(10, 3) ConnectionPool_T pool = ConnectionPool_new(url);
  ConnectionPool_setMaxConnections(pool, 21);
  ConnectionPool_start(pool);
}

void givesUp(URL_T url) {
  ConnectionPool_T pool = ConnectionPool_new(url);
  ConnectionPool_setMaxConnections(pool, 1);
  Connection_T first = ConnectionPool_getConnection(pool);
  if (Connection_T second = ConnectionPool_getConnection(pool))
    Connection_close(second);
  ConnectionPool_returnConnection(pool, first);
}
