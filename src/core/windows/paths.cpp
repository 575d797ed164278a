#include "core/platform_paths.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/windows/win32.h"

#include <shlwapi.h>
#include <ws2tcpip.h>

namespace raywalk {
namespace {

bool isSlash(char letter) {
    return letter == '/' || letter == '\\';
}

std::string withSlashes(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return name;
}

bool isOnServer(std::string_view name) {
    return name.size() > 2 && isSlash(name[0]) && isSlash(name[1]);
}

// "c:", or "//server/share", with so many of its steps.
std::string driveOf(const std::string& name, int steps = 2) {
    if (!isOnServer(name)) return lowerCase(name.substr(0, 2));
    std::size_t end = 1;
    while (steps-- > 0 && end != name.npos) end = name.find_first_of(kSlashes, end + 1);
    return lowerCase(withSlashes(name.substr(0, end)));
}

// As Windows' own zones have it, a name with no dot is of the local network. So are RFC 1918's addresses.
bool isLocalServer(const std::string& server) {
    std::array<unsigned char, 4> address{};
    if (inet_pton(AF_INET, server.c_str(), address.data()) == 1)
        return address[0] == 10 || (address[0] == 172 && address[1] / 16 == 1) ||
               (address[0] == 192 && address[1] == 168);
    const std::string_view host =
        std::string_view(server).substr(0, server.ends_with(".local") ? server.size() - 6 : server.npos);
    return host.find_first_of("abcdefghijklmnopqrstuvwxyz") == 0 &&
           host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_$") == host.npos;
}

// Long paths need no \\?\ here, and with it neither ".." nor a forward slash would work.
std::string withoutVerbatimPrefix(const std::string& name) {
    if (name.starts_with(R"(\\?\UNC\)")) return '\\' + name.substr(7);
    return name.starts_with(R"(\\?\)") && name.find(':') == 5 ? name.substr(4) : name;
}

std::string asUtf8(std::string_view name) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name.data(), int(name.size()), nullptr, 0) > 0)
        return std::string(name);
    DWORD codePage = 1252;  // GetACP() gives UTF-8, by the manifest.
    GetLocaleInfoEx(LOCALE_NAME_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER,
                    reinterpret_cast<wchar_t*>(&codePage), sizeof(codePage) / sizeof(wchar_t));
    return win32::narrow(win32::wide(name, codePage));
}

}  // namespace

bool isAbsolute(const std::filesystem::path& path) {
    return path.is_absolute() || isOnServer(path.string());
}

std::filesystem::path absolutePath(const std::filesystem::path& path) {
    const std::wstring plain = win32::wide(withoutVerbatimPrefix(path.string()));
    std::wstring whole = win32::textFrom(
        [&](wchar_t* text, DWORD size) { return GetFullPathNameW(plain.c_str(), size, text, nullptr); });
    if (whole.size() > 1 && whole[1] == L':') CharUpperBuffW(whole.data(), 1);
    return whole.empty() ? path : std::filesystem::path(whole);
}

std::filesystem::path normalPath(const std::filesystem::path& path) {
    return absolutePath(path);  // Windows resolves ".." by the name alone.
}

// Short names become long. Links and mapped drives stay, as they do in every other program there.
std::filesystem::path realPath(const std::filesystem::path& path) {
    const std::filesystem::path whole = absolutePath(path);
    const std::wstring real =
        win32::textFrom([&](wchar_t* text, DWORD size) { return GetLongPathNameW(whole.c_str(), text, size); });
    if (!real.empty()) return real;
    const bool isDrive = whole.string().size() <= driveOf(whole.string()).size() + 1;
    return isDrive || !isAbsolute(whole) ? whole : realPath(whole.parent_path()) / whole.filename();
}

std::string nameFrom(const std::filesystem::path& folder, const std::filesystem::path& file) {
    std::string from = withSlashes(folder.string()), to = withSlashes(file.string());
    const std::string drive = driveOf(to);
    if (driveOf(from) != drive) return to;
    const auto within = [&](const std::string& name) { return std::filesystem::path("/") / name.substr(drive.size()); };
    return within(to).lexically_proximate(within(from)).generic_string();
}

std::string usableName(const std::filesystem::path& folder, std::string_view name) {
    std::string usable = asUtf8(name);
    // No file's name has a question mark, but \\?\UNC and \??\UNC lead to servers.
    const bool leadsAway =
        usable.find('?') != usable.npos || (isOnServer(usable) && !isLocalServer(driveOf(usable, 1).substr(2)) &&
                                            driveOf(usable, 1) != driveOf(absolutePath(folder).string(), 1));
    return leadsAway ? usable.substr(usable.find_last_of(kSlashes) + 1) : usable;
}

std::vector<std::string> expandedArgument(const std::string& argument) {
    const std::string folder = argument.substr(0, argument.find_last_of(kSlashes) + 1);
    const std::wstring pattern = win32::wide(argument.substr(folder.size()));
    if (pattern.find_first_of(L"*?") == pattern.npos) return {withoutVerbatimPrefix(argument)};
    std::vector<std::string> names;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder + '.', unreadable)) {
        const std::filesystem::path name = entry.path().filename();
        if (!name.native().starts_with(L'.') && PathMatchSpecW(name.c_str(), pattern.c_str()))
            names.push_back(folder + name.string());
    }
    std::ranges::sort(names);
    return names.empty() ? std::vector{argument} : names;
}

}  // namespace raywalk
