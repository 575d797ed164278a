// On Windows a ChildTask starts the program again, so the tests begin as raywalk does.
#include <catch2/catch_session.hpp>

#include "core/platform_process.h"

int main(int count, char** words) {
    (void)raywalk::startProgram(count, words);
    return Catch::Session().run(count, words);
}
