#pragma once
#ifndef THREADS
#define THREADS 1
#endif
