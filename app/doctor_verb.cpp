#include <format>

#include "app/console.h"
#include "app/verbs.h"
#include "pipeline/analysis.h"
#include "pipeline/models/hub.h"

namespace restage {

void run(const DoctorVerb&, const Job& job) {
  const Hub hub = Hub::fromEnvironment();
  const std::string depth = describeDepthModel(job);
  clearProgress();
  print(std::format("version  {}\ndevice   {}\ndepth    {}\ncache    {}{}\n\n", RESTAGE_VERSION,
                    describeDevice(), depth, hub.cache.string(), hub.offline ? " (offline)" : ""));
  run(ModelsVerb{}, job);
}

}  // namespace restage
