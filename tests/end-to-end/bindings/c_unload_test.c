/* Unloads the library, whose path it is given, while that waits for a name. This program answers in
 * the system's place, so no name server is asked. */

#include <dlfcn.h>
#include <homing/homing.h>
#include <netdb.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

static sem_t asked, may_answer, thread_ended;
static pthread_key_t watch;

static void post(void* semaphore) {
  sem_post(semaphore);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getaddrinfo(const char* name, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  (void)name, (void)service, (void)hints, (void)found;
  pthread_setspecific(watch, &thread_ended);
  sem_post(&asked);
  sem_wait(&may_answer);
  return EAI_NONAME;
}

int main(int argc, char** argv) {
  sem_init(&asked, 0, 0);
  sem_init(&may_answer, 0, 0);
  sem_init(&thread_ended, 0, 0);
  pthread_key_create(&watch, post);

  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (library == NULL) {
    fprintf(stderr, "cannot load the library: %s\n", dlerror());
    return 1;
  }
  homing_client* (*connect_client)(const homing_options*, size_t) = NULL;
  void (*close_client)(homing_client*) = NULL;
  int (*poll_client)(homing_client*, uint32_t) = NULL;
  *(void**)&connect_client = dlsym(library, "homing_connect");
  *(void**)&close_client = dlsym(library, "homing_close");
  *(void**)&poll_client = dlsym(library, "homing_poll");

  const homing_options options = {.server = "localhost:7777"};
  homing_client* client = connect_client(&options, sizeof options);
  while (sem_trywait(&asked) != 0) {
    if (poll_client(client, 1000) != 0) {
      return 1;
    }
  }
  close_client(client);
  const int failed = dlclose(library);

  sem_post(&may_answer);
  sem_wait(&thread_ended);
  return failed;
}
