#include "app/studies/study_folder.hpp"

#include <cmath>
#include <fstream>

#include "app/api/values.hpp"
#include "app/page/data.hpp"
#include "app/page/shell.hpp"
#include "io/document/toml_writer.hpp"

namespace trundle::studies {
namespace {

using page::Json;

constexpr int kStudyFormat = 1;
constexpr const char *kQuestionFile = "study.json", *kRunsFile = "runs.jsonl";
// A run of a longer track is made again, since hundreds of them would fill the disk.
constexpr std::size_t kMostNumbersNoted = 10'000;

// As it comes back from JSON, which cannot hold every byte of a file's name.
std::string storable(const std::string& text) { return Json::parse(page::json_text(text)); }

std::string label_of(const Case& values) { return storable(toml_value(to_node(Value(values)))); }

}  // namespace

StudyFolder::StudyFolder(const StudyOptions& options, const std::filesystem::path& scene_file,
                         std::span<const std::filesystem::path> inputs, Fingerprint question,
                         bool has_function)
    : path_(options.folder), claim_(path_, scene_file, options.resume), question_(std::move(question)) {
  const std::optional<std::string> difference = difference_from_earlier();
  if (options.resume && difference && !difference->empty())
    refuse({path_.string()}, "holds another study, which cannot be resumed: " + *difference);
  if (difference == "" && options.earlier == EarlierResults::kKeep && (options.resume || !has_function)) {
    read_runs();
  } else {
    claim_.clear(inputs, options.earlier);
  }
  write_status("unfinished");
  runs_.emplace(path_ / kRunsFile, Existing::kContinue);
}

std::optional<std::string> StudyFolder::difference_from_earlier() const {
  if (!std::filesystem::is_regular_file(path_ / kQuestionFile)) return std::nullopt;
  try {
    const Json earlier = Json::parse(std::ifstream(path_ / kQuestionFile));
    if (earlier.at("format") != kStudyFormat) return "it has another format";
    return first_difference(earlier.at("question").get<Fingerprint>(),
                            Json::parse(page::json_text(question_)).get<Fingerprint>());
  } catch (const Json::exception&) {
    return std::string(kQuestionFile) + " is damaged";
  }
}

// A kill may leave half a line. What cannot be read is cut off, and those runs are made again.
void StudyFolder::read_runs() {
  std::ifstream file(path_ / kRunsFile, std::ios::binary);
  if (!file) return;
  std::uintmax_t sound = 0;
  for (std::string line; std::getline(file, line) && !file.eof(); sound += line.size() + 1) {
    try {
      const Json run = Json::parse(line);
      Outcome outcome{{}, run.at("error"), run.at("warnings"), run.at("seconds")};
      for (const Json& number : run.at("numbers"))
        outcome.numbers.push_back(number.is_null() ? NAN : number.get<double>());
      seconds_ += outcome.seconds;
      earlier_.emplace(run.at("case").get<std::string>(), std::move(outcome));
    } catch (const Json::exception&) {
      break;
    }
  }
  std::filesystem::resize_file(path_ / kRunsFile, sound);
}

std::optional<Outcome> StudyFolder::recall(const Case& values) const {
  const auto found = earlier_.empty() ? earlier_.end() : earlier_.find(label_of(values));
  return found == earlier_.end() ? std::nullopt : std::optional(found->second);
}

void StudyFolder::note(const Case& values, const Outcome& outcome) {
  seconds_ += outcome.seconds;
  if (!outcome.is_repeatable || outcome.numbers.size() > kMostNumbersNoted) return;
  const Json run{{"case", label_of(values)},
                 {"numbers", outcome.numbers},
                 {"error", outcome.error},
                 {"warnings", outcome.warnings},
                 {"seconds", outcome.seconds}};
  runs_->write(page::json_text(run) + '\n');
  runs_->flush();
}

void StudyFolder::write_status(const char* status) const {
  write_json(kQuestionFile,
             {{"format", kStudyFormat}, {"status", status}, {"seconds", seconds_}, {"question", question_}});
}

void StudyFolder::write_json(const char* name, const Json& data) const {
  AtomicOutputFile file(path_ / name);
  file.write(data.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  file.commit();
}

void StudyFolder::write_page(const char* name, const Json& data) const {
  AtomicOutputFile file(path_ / name);
  file.write(page::shell());
  file.write(page::data_element(data));
  file.commit();
}

}  // namespace trundle::studies
