// Qt's locks are futexes in a library that ThreadSanitizer cannot see into. These stand between the job queue
// and Qt, through the linker's --wrap, and tell it what Qt promises: a task or a queued call comes after the
// call that handed it over, and a pool at rest after its tasks. This file is not instrumented.

#include <sanitizer/tsan_interface.h>

#include <QCoreApplication>
#include <QThreadPool>

#define RESTAGE_WRAP(Result, name, symbol, ...)         \
  Result real##name(__VA_ARGS__) asm("__real_" symbol); \
  Result wrap##name(__VA_ARGS__) asm("__wrap_" symbol); \
  Result wrap##name(__VA_ARGS__)

namespace restage {
namespace {

class Handover : public QRunnable {
 public:
  Handover(QThreadPool* pool, QRunnable* task) : pool_(pool), task_(task) { __tsan_release(task); }

  void run() override {
    __tsan_acquire(task_);
    task_->run();
    delete task_;
    __tsan_release(pool_);
  }

 private:
  QThreadPool* pool_;
  QRunnable* task_;
};

class Delivery : public QObject {
 public:
  bool eventFilter(QObject* receiver, QEvent* event) override {
    if (event->type() == QEvent::MetaCall) __tsan_acquire(receiver);
    return false;
  }
};

void watchDeliveries() {
  static Delivery delivery;
  QCoreApplication::instance()->installEventFilter(&delivery);
}
Q_COREAPP_STARTUP_FUNCTION(watchDeliveries)

}  // namespace

RESTAGE_WRAP(void, Start, RESTAGE_START, QThreadPool* pool, QRunnable* task, int priority) {
  realStart(pool, new Handover(pool, task), priority);
}

RESTAGE_WRAP(bool, Wait, RESTAGE_WAIT, QThreadPool* pool, int milliseconds) {
  const bool done = realWait(pool, milliseconds);
  __tsan_acquire(pool);
  return done;
}

RESTAGE_WRAP(int, Count, RESTAGE_COUNT, QThreadPool* pool) {
  const int count = realCount(pool);
  if (count == 0) __tsan_acquire(pool);
  return count;
}

RESTAGE_WRAP(bool, Invoke, RESTAGE_INVOKE, QObject* receiver, void* slot, int type, qsizetype count,
             void* values, void* names, void* types) {
  __tsan_release(receiver);
  return realInvoke(receiver, slot, type, count, values, names, types);
}

}  // namespace restage
