#include "pipeline/models/catalog.h"

#include "core/job.h"

namespace restage {

int64_t Model::bytes() const {
  int64_t total = 0;
  for (const ModelFile& file : files) total += file.bytes;
  return total;
}

static std::vector<Model> allModels() {
  std::vector<Model> models = {
      {"sam",
       "selection",
       "Apache-2.0",
       "facebook/sam2.1-hiera-tiny",
       "de431c4043854a71d8101e17995dfe596bf101a5",
       {{"config.json", 5'695, "e8fa1e6d6d31299bba32d2f5759c2d156c8a6bd1"},
        {"model.safetensors", 155'908'064,
         "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"}}},
      {"dpt",
       "depth",
       "Apache-2.0",
       "Intel/dpt-large",
       "bc15f29aa3a80d532f2ed650b5e16ac48d8958f9",
       {{"config.json", 942, "ee679a1bf4c5dc149c47ff8db3855ed787161240"},
        {"model.safetensors", 1'367'456'044,
         "c173e7fd575c4d6c2164621063fed3a0e7e2eb6adbfb7c1845b364bc0fed9ce8"}}},
      {"moge",
       "geometry",
       "MIT",
       "Ruicheng/moge-2-vits-normal",
       "26b477f41595707c5db6770294c0d1721e8ed4ed",
       {{"model.pt", 140'550'416, "79a16621928c2bf0ed04659218c55c01075e950507f40bb3332fb4c873d3e1dc"}},
       /*untried=*/true}};
  std::ranges::move(engineModels(), std::back_inserter(models));
  return models;
}

std::span<const Model> knownModels() {
  static const std::vector<Model> models = allModels();
  return models;
}

std::vector<Model> withAdapter(const Model& model) {
  if (model.adapter.empty()) return {model};
  return {model, modelNamed(model.adapter)};
}

const Model& modelNamed(const std::string& name) {
  std::string names;
  for (const Model& model : knownModels()) {
    if (model.name == name || model.repository == name) return model;
    names += (names.empty() ? "" : ", ") + model.name;
  }
  throw Error("There is no model named " + name + "; the models are " + names);
}

}  // namespace restage
