#include "cli/program.h"
#include "core/platform_process.h"

int main(int count, char** words) {
    return raywalk::runProgram(raywalk::startProgram(count, words));
}
