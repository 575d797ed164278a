#include "core/platform_terminal.h"

#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "core/error.h"
#include "core/posix/system.h"

namespace raywalk {
namespace {

constexpr std::array kForwardedSignals{SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH};
constexpr std::array kFatalSignals{SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                   SIGTRAP, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

// Global, because signal handlers need it.
struct {
    termios original{};
    std::string_view enter;
    std::string_view leave;
    int signalPipe[2] = {-1, -1};  // A signal may arrive on any thread, so handlers wake wait() through this.
    volatile std::sig_atomic_t taken = 0;
    struct sigaction oldActions[NSIG] = {};
} tty;

void takeTerminal() {
    termios raw = tty.original;
    raw.c_lflag &= ~tcflag_t(ICANON | ECHO | IEXTEN);
    raw.c_iflag &= ~tcflag_t(IXON | ICRNL);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    if (!tty.taken) posix::writeFully(STDOUT_FILENO, tty.enter);
    tty.taken = 1;
}

void giveTerminalBack() {
    if (!tty.taken) return;
    tty.taken = 0;
    posix::writeFully(STDOUT_FILENO, tty.leave);
    tcflush(STDIN_FILENO, TCIFLUSH);  // Repeats of a held key would spill into the shell.
    tcsetattr(STDIN_FILENO, TCSANOW, &tty.original);
}

void forwardSignal(int number) {
    const int oldError = errno;
    const auto byte = char(number);
    posix::writeFully(tty.signalPipe[1], {&byte, 1});
    errno = oldError;
}

void restoreAndDie(int number) {
    giveTerminalBack();
    sigaction(number, &tty.oldActions[number], nullptr);
    std::raise(number);
}

void handleSignal(int number, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, &tty.oldActions[number]);
}

}  // namespace

bool isTerminal(StandardStream stream) {
    return isatty(int(stream)) == 1;
}

int writeTo(StandardStream stream, std::string_view text) {
    return posix::writeFully(int(stream), text) ? 0 : errno;
}

std::optional<TerminalSize> terminalSize(StandardStream stream) {
    winsize size{};
    if (ioctl(int(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return std::nullopt;
    return TerminalSize{{size.ws_col, size.ws_row}, {size.ws_xpixel, size.ws_ypixel}};
}

RawTerminal::RawTerminal(std::string_view enter, std::string_view leave) {
    if (!isTerminal(StandardStream::Output) || tcgetattr(STDIN_FILENO, &tty.original) != 0) {
        throw InputError("standard input and output must be a terminal", Hint::PrintOneFrame);
    }
    if (pipe(tty.signalPipe) != 0) throw DeviceError("too many files are open");
    for (const int end : tty.signalPipe) fcntl(end, F_SETFL, O_NONBLOCK);
    tty.enter = enter;
    tty.leave = leave;
    for (const int number : kForwardedSignals) handleSignal(number, forwardSignal);
    for (const int number : kFatalSignals) handleSignal(number, restoreAndDie);
    takeTerminal();
}

RawTerminal::~RawTerminal() {
    giveTerminalBack();
    for (const int number : kForwardedSignals) sigaction(number, &tty.oldActions[number], nullptr);
    for (const int number : kFatalSignals) sigaction(number, &tty.oldActions[number], nullptr);
    for (const int end : tty.signalPipe) close(end);
}

TerminalEvents RawTerminal::wait(double seconds) {
    std::array<pollfd, 2> sources{{{STDIN_FILENO, POLLIN, 0}, {tty.signalPipe[0], POLLIN, 0}}};
    poll(sources.data(), sources.size(), seconds > 0 ? int(1000 * seconds) : 0);
    TerminalEvents events;
    if (sources[0].revents != 0) {
        events.input.resize(4096);
        const ssize_t count = read(STDIN_FILENO, events.input.data(), events.input.size());
        if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) events.endingSignal = SIGHUP;
        events.input.resize(count > 0 ? std::size_t(count) : 0);
    }
    for (char number = 0; read(tty.signalPipe[0], &number, 1) == 1;) {
        if (number == SIGINT || number == SIGTERM || number == SIGHUP) {
            events.endingSignal = static_cast<unsigned char>(number);
            continue;
        }
        if (number == SIGTSTP) suspend();
        if (number == SIGCONT) takeTerminal();  // A shell resets the terminal of a job that SIGSTOP stopped.
        events.redraw = true;
    }
    return events;
}

void RawTerminal::write(std::string_view bytes) {
    // A terminal that is gone shows in the next wait().
    posix::writeFully(STDOUT_FILENO, bytes);
}

void RawTerminal::suspend() {
    giveTerminalBack();
    sigaction(SIGTSTP, &tty.oldActions[SIGTSTP], nullptr);
    std::raise(SIGTSTP);
    handleSignal(SIGTSTP, forwardSignal);
    takeTerminal();
}

}  // namespace raywalk
