#include "ui/command_runner.h"

#include "common/point_math.h"
#include "platform/clock.h"
#include "platform/thread.h"
#include "ui/play/multiplayer.h"
#include "ui/play/world_view.h"

#include <stdatomic.h>

constexpr double FIRST_FRAME_SECONDS = 0.004; // a command that ends sooner gets no frame
constexpr double INDICATOR_SECONDS = 0.25;    // until the progress indicator appears
constexpr double MIN_FRAME_SECONDS = 1.0 / 144;

typedef struct task {
    void (*work)(void *argument);
    void *argument;
    multiplayer *multiplayer;
    karst_progress outer_progress; // the session's, or the server's during a guest's command
    mutex mutex;
    condition_variable finished;
    bool is_finished; // under `mutex`
    atomic_bool is_cancelled;
    _Atomic double progress;

    // The rest belongs to the main thread.
    double start_time;
    bool shows_indicator;
    Uint32 indicator_ticks; // SDL's clock when the indicator appeared
    scene scene;
    double yaw, pitch; // of the camera when the command began
} task;

static void run_task(void *argument) {
    task *task = argument;
    task->work(task->argument);
    mutex_lock(&task->mutex);
    task->is_finished = true;
    condition_signal(&task->finished);
    mutex_unlock(&task->mutex);
}

// Returns whether `task` has finished by `deadline`.
static bool wait_for_task(task *task, double deadline) {
    mutex_lock(&task->mutex);
    while (!task->is_finished && condition_wait_until(&task->finished, &task->mutex, deadline)) {
    }
    const bool is_finished = task->is_finished;
    mutex_unlock(&task->mutex);
    return is_finished;
}

static bool report_progress(void *context, double done) {
    task *task = context;
    task->progress = done;
    multiplayer_yield(task->multiplayer);
    return task->outer_progress.report(task->outer_progress.context, done) && !task->is_cancelled;
}

// ---- Input ----

typedef struct queue_scan {
    task *task;
    SDL_MouseMotionEvent *motion; // the preceding event, if it is one
    int right, down;              // the sum of all queued motion
} queue_scan;

static bool is_cancel_event(const task *task, const SDL_Event *event) {
    const bool is_back = (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE) ||
                         (event->type == SDL_CONTROLLERBUTTONDOWN &&
                          event->cbutton.button == SDL_CONTROLLER_BUTTON_START);
    return is_back && task->shows_indicator &&
           SDL_TICKS_PASSED(event->common.timestamp, task->indicator_ticks);
}

// Returns whether `event` stays queued. Consecutive motions are merged, which bounds the queue and
// keeps their order with clicks. Auto-repeat would otherwise queue more long commands.
static int filter_event(void *context, SDL_Event *event) {
    queue_scan *scan = context;
    SDL_MouseMotionEvent *previous = scan->motion;
    if (event->type == SDL_MOUSEMOTION) {
        scan->right += event->motion.xrel;
        scan->down += event->motion.yrel;
        if (previous) {
            event->motion.xrel += previous->xrel;
            event->motion.yrel += previous->yrel;
            *previous = event->motion;
        } else {
            scan->motion = &event->motion;
        }
        return !previous;
    }
    const bool cancels = is_cancel_event(scan->task, event);
    if (cancels || event->type == SDL_QUIT)
        scan->task->is_cancelled = true;
    if (cancels || (event->type == SDL_KEYDOWN && event->key.repeat))
        return false;
    scan->motion = nullptr;
    return true;
}

// Turns the displayed camera as the queued motion will turn the real one.
static void poll_input(const ui_context *ui, task *task) {
    queue_scan scan = {.task = task};
    SDL_PumpEvents();
    SDL_FilterEvents(filter_event, &scan);
    double yaw = task->yaw, pitch = task->pitch;
    if (SDL_GetRelativeMouseMode()) {
        const look_delta delta = ui_scale_look(ui, scan.right * RADIANS_PER_MOUSE_COUNT,
                                               scan.down * RADIANS_PER_MOUSE_COUNT);
        camera_rotate_angles(&yaw, &pitch, delta.right, delta.up);
    }
    task->scene.camera.forward = direction_from_angles(yaw, pitch);
}

// ---- Drawing ----

static void capture_hud(command_runner *runner) {
    ui_context *ui = runner->ui;
    const painter menu_painter = ui->painter;
    ui->painter = ui_make_standalone_painter(ui);
    layer_begin(&runner->hud_layer, &ui->painter);
    if (ui->screen == SCREEN_PLAY)
        hud_draw(runner->hud, ui);
    layer_end();
    ui->painter = menu_painter;
}

static void present_frame(command_runner *runner, task *task) {
    ui_context *ui = runner->ui;
    const double elapsed = get_monotonic_seconds() - task->start_time;
    if (!task->shows_indicator && elapsed >= INDICATOR_SECONDS) {
        task->shows_indicator = true;
        task->indicator_ticks = SDL_GetTicks();
    }
    poll_input(ui, task);
    task->scene.seconds = ui->session->seconds + elapsed;
    renderer_draw(ui->session->renderer, &task->scene, nullptr);
    painter painter = ui_make_standalone_painter(ui);
    layer_draw(&runner->hud_layer, &painter);
    if (task->shows_indicator)
        hud_draw_progress(&painter, task->is_cancelled ? "Cancelling" : "Esc cancels",
                          task->progress);
    gl_window_present(&ui->window);
}

// A menu cannot be drawn from inside its own pass, so it stays on screen until the indicator is
// due.
static void present_until_finished(command_runner *runner, task *task) {
    ui_context *ui = runner->ui;
    double deadline =
        task->start_time + (ui->screen == SCREEN_PLAY ? FIRST_FRAME_SECONDS : INDICATOR_SECONDS);
    if (wait_for_task(task, deadline))
        return;
    do {
        const double frame_start = get_monotonic_seconds();
        present_frame(runner, task);
        // A software renderer competes with the command for the processor, and gets half of it.
        const double draw_seconds = get_monotonic_seconds() - frame_start;
        deadline =
            frame_start + fmax(MIN_FRAME_SECONDS,
                               ui->window.software && task->shows_indicator ? 2 * draw_seconds : 0);
    } while (!wait_for_task(task, deadline));
    // Animations have run in this time, and the simulation skips it.
    const double elapsed = get_monotonic_seconds() - task->start_time;
    ui->session->seconds += elapsed;
    ui->frame_start += elapsed;
}

void command_runner_run(void *context, void (*work)(void *argument), void *argument) {
    command_runner *runner = context;
    session *session = runner->ui->session;
    const karst_point forward = camera_get_forward(session->client);
    task task = {.work = work,
                 .argument = argument,
                 .multiplayer = session->multiplayer,
                 .scene = session->last_scene,
                 .yaw = atan2(forward.x, -forward.z),
                 .pitch = asin(forward.y)};
    task.scene.is_world_busy = true;
    capture_hud(runner);
    mutex_init(&task.mutex);
    condition_init(&task.finished);
    task.outer_progress =
        karst_world_set_progress(session->world, (karst_progress){report_progress, &task});
    task.start_time = get_monotonic_seconds();
    thread_handle thread;
    if (thread_start(&thread, run_task, &task)) {
        present_until_finished(runner, &task);
        thread_join(&thread);
    } else {
        work(argument);
    }
    karst_world_set_progress(session->world, task.outer_progress);
    condition_destroy(&task.finished);
    mutex_destroy(&task.mutex);
}

void command_runner_free(command_runner *runner) { layer_free(&runner->hud_layer); }
