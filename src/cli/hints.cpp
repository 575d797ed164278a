#include "cli/hints.h"

namespace raywalk {

std::string explained(const Error& error) {
    std::string message = error.what();
    switch (error.hint) {
        case Hint::None: break;
        case Hint::RenderWithoutVulkan:
            return message + " --backend cpu renders to a file or a terminal without Vulkan.";
        case Hint::UseCpu: return message + "; try --backend cpu";
        case Hint::UseComputeTraversal: return message + "; use --traversal compute";
        case Hint::UseBuiltinDenoiser: return message + "; --denoiser builtin does without it";
        case Hint::RenderForDenoising: return message + "; --denoiser needs parts that were rendered with --denoise";
        case Hint::RenderWithLayers: return message + "; --layers needs parts that were rendered with it";
        case Hint::DropLayers: return message + ", or no --layers";
        case Hint::DropAovs: return message + ", or no --aov";
        case Hint::Resume: return message + "; add --resume to go on from it, or delete it";
        case Hint::UseTurntable: return message + "; record one in the window, or add --turntable N";
        case Hint::ChooseClip: return message + "; --animation 0 renders its first clip";
        case Hint::PrintOneFrame: return message + "; --once prints one frame to a pipe";
        case Hint::CheckAssignment: return "--set " + message;
        case Hint::CheckCamera: return message + "; give another --eye or --look-at";
        case Hint::CheckRegion: return "--region: " + message;
        case Hint::CheckFrames: return "--frames: " + message;
        case Hint::CheckTraversal: return "--traversal: " + message;
    }
    return message;
}

}  // namespace raywalk
