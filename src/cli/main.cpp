#include <vector>

#include "cli/program.h"

int main(int count, char** words) {
    return raywalk::runProgram(std::vector<std::string>(words + 1, words + count));
}
