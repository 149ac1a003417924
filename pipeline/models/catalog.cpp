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
       /*untried=*/true},
      {"dino",
       "likeness",
       "Apache-2.0",
       "facebook/dinov2-small",
       "ed25f3a31f01632728cabb09d1542f84ab7b0056",
       {{"config.json", 547, "5664b325e6258d3960fad8c4c1cff958f3cc2272"},
        {"model.safetensors", 88'249'960,
         "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"}}},
      {"clip",
       "CLIP score",
       "MIT",
       "laion/CLIP-ViT-B-32-laion2B-s34B-b79K",
       "1a25a446712ba5ee05982a381eed697ef9b435cf",
       {{"config.json", 4'355, "d26170f0026871b515cf2bd1107a3143f0530a65"},
        {"model.safetensors", 605'157'884,
         "74813fbcdc750f235c9784c367ca1394d2a5c25eb0aac92761752ac239db7cff"}}}};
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
