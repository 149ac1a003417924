#include "pipeline/models/catalog.h"

namespace restage {
namespace {

constexpr int64_t gigabyte = 1'000'000'000;

Model qwen() {
  return {.name = "qwen",
          .purpose = "qwen",
          .licence = "Apache-2.0",
          .repository = "Qwen/Qwen-Image-Edit-2511",
          .revision = "6f3ccc0b56e431dc6a0c2b2039706d7d26f22cb9",
          .files =
              {
                  {"processor/preprocessor_config.json", 826, "9a24c5165e5de348ba27d0d00dd52b27c6044ab2"},
                  {"processor/tokenizer.json", 11'421'896,
                   "9c5ae00e602b8860cbd784ba82a8aa14e8feecec692e7076590d014d7b7fdafa"},
                  {"processor/tokenizer_config.json", 4'727, "203eb2267a9b927c93a97b67990818164bf3c692"},
                  {"scheduler/scheduler_config.json", 485, "f400c338630cdaa261c6575648f374eba547b9c6"},
                  {"text_encoder/config.json", 3'146, "52b1556c2927e08c13529f2a107b08c87c7a4e65"},
                  {"text_encoder/model-00001-of-00004.safetensors", 4'968'243'304,
                   "d725335e4ea2399be706469e4b8807716a8fa64bd03468252e9f7acf2415fee4"},
                  {"text_encoder/model-00002-of-00004.safetensors", 4'991'495'816,
                   "b1830db6908dcc76df3a71492acbcf2b8cac130114cf1f3c2d9edae8de8c6de3"},
                  {"text_encoder/model-00003-of-00004.safetensors", 4'932'751'040,
                   "09c1807c6d00d7cab94f7db39d4c02ebb8537225ccde383861ac48db97945aa6"},
                  {"text_encoder/model-00004-of-00004.safetensors", 1'691'924'384,
                   "5dd068336d14d45ffb43cef374d286cc6ba9d8741b028f90a7d040d847961f4a"},
                  {"text_encoder/model.safetensors.index.json", 57'655,
                   "92b467639266f4aa72a9b5ab73dbdf5a1f936ee4"},
                  {"transformer/config.json", 362, "199398df180d275eee9da066489f9bb6e2b97609"},
                  {"transformer/diffusion_pytorch_model-00001-of-00005.safetensors", 9'973'578'592,
                   "2a0c30c9ba44a5f11c21ca139e37951430bbde814ff4e0b5b1a68b80530e7a1a"},
                  {"transformer/diffusion_pytorch_model-00002-of-00005.safetensors", 9'987'326'072,
                   "54ec249b07b4376e19cf16b764054f03ca03ae2cfbd9939453e2085f4e9bd259"},
                  {"transformer/diffusion_pytorch_model-00003-of-00005.safetensors", 9'987'307'440,
                   "c55157843525653161e8f6af5acc670ba3aceff04284f7cf657199d24d065e16"},
                  {"transformer/diffusion_pytorch_model-00004-of-00005.safetensors", 9'930'685'712,
                   "ffcfb5a4895702635890a67bad183591e0ae515d794bdcb26e217b27a7f6d12d"},
                  {"transformer/diffusion_pytorch_model-00005-of-00005.safetensors", 982'130'472,
                   "2b2556b736629e10a5a0dfa14606f2057f4f81c2ba53f94103682c7ac42d4940"},
                  {"transformer/diffusion_pytorch_model.safetensors.index.json", 198'887,
                   "2fdb0449e2b2299b77e056c95b1a7caec5a3f438"},
                  {"vae/config.json", 730, "ebc479e2fe5a2265f4bcaf1e1073df64a2d4e33e"},
                  {"vae/diffusion_pytorch_model.safetensors", 253'806'966,
                   "0c8bc8b758c649abef9ea407b95408389a3b2f610d0d10fcb054fe171d0a8344"},
              },
          .untried = true,
          .memory = 6 * gigabyte,
          .adapter = "ropemover"};
}

Model kontext() {
  Model model{.name = "kontext",
              .purpose = "kontext",
              .licence = "non-commercial",
              .repository = "black-forest-labs/FLUX.1-Kontext-dev",
              .revision = "24e9dedc4ef646698dc8eb4e18ae2cec3c9fea0d",
              .files =
                  {
                      {"text_encoder/model.safetensors", 246'000'000,
                       "893d67a23f4693ed42cdab4cbad7fe3e727cf59609c40da28a46b5470f9ed082", false},
                      {"text_encoder_2/model-00001-of-00002.safetensors", 4'995'000'000,
                       "ec87bffd1923e8b2774a6d240c922a41f6143081d52cf83b8fe39e9d838c893e", false},
                      {"text_encoder_2/model-00002-of-00002.safetensors", 4'530'000'000,
                       "a5640855b301fcdbceddfa90ae8066cd9414aff020552a201a255ecf2059da00", false},
                      {"transformer/diffusion_pytorch_model-00001-of-00003.safetensors", 9'983'000'000,
                       "5414f9ba3d3945512769b1b5ecd41122c8bcfebb7ec906a3ac60daf371d38946", false},
                      {"transformer/diffusion_pytorch_model-00002-of-00003.safetensors", 9'949'000'000,
                       "a6fa67a12833c30040f794365a187cac8eef2e467152b84319034ae2828d9d03", false},
                      {"transformer/diffusion_pytorch_model-00003-of-00003.safetensors", 3'871'000'000,
                       "464f5343b6b06a2337d8c34b72ebec38219ebbfb7aafecbc9b342dc031417e7a", false},
                      {"vae/diffusion_pytorch_model.safetensors", 168'000'000,
                       "f5b59a26851551b67ae1fe58d32e76486e1e812def4696a4bea97f16604d40a3", false},
                  },
              .untried = true,
              .memory = 6 * gigabyte,
              .adapter = "boxes",
              .terms =
                  "FLUX.1 Kontext [dev] is under the FLUX.1 [dev] Non-Commercial License. It may not be used "
                  "for commercial work, and you must filter or review what it makes. The whole licence is at "
                  "https://huggingface.co/black-forest-labs/FLUX.1-Kontext-dev, where it must also be "
                  "accepted with the account of your token."};
  for (const char* name :
       {"scheduler/scheduler_config.json", "text_encoder/config.json", "text_encoder_2/config.json",
        "text_encoder_2/model.safetensors.index.json", "tokenizer/merges.txt",
        "tokenizer/tokenizer_config.json", "tokenizer/vocab.json", "tokenizer_2/tokenizer.json",
        "tokenizer_2/tokenizer_config.json", "transformer/config.json",
        "transformer/diffusion_pytorch_model.safetensors.index.json", "vae/config.json"}) {
    model.files.push_back({.name = name, .bytes = 400'000, .pinned = false});
  }
  return model;
}

Model klein() {
  return {
      .name = "klein",
      .purpose = "klein",
      .licence = "Apache-2.0",
      .repository = "black-forest-labs/FLUX.2-klein-4B",
      .revision = "e7b7dc27f91deacad38e78976d1f2b499d76a294",
      .files =
          {
              {"scheduler/scheduler_config.json", 486,
               "067afb012cef64553a763447d1efd93daeffcc0123ca7e25b09f8de20b90762e"},
              {"text_encoder/config.json", 1'536,
               "214b4c29a0d975e9fddf9994a5673f22cb2c4c5750352f9227c2c3251ebeab40"},
              {"text_encoder/model-00001-of-00002.safetensors", 4'967'215'360,
               "8c0506e7f4936fa7e26183a4fd8da4e2bdbc5990ba64ae441f965d51228f36ea"},
              {"text_encoder/model-00002-of-00002.safetensors", 3'077'766'632,
               "82f2bd839378541b0557bfabaf37c7d3d637071fdcb73302dedd7cf61162ce07"},
              {"text_encoder/model.safetensors.index.json", 32'855,
               "06b3d5319b6d76d1a4a2433419180016cfd54ed62d086a5e6567a809f8c82634"},
              {"tokenizer/tokenizer.json", 11'422'654,
               "aeb13307a71acd8fe81861d94ad54ab689df773318809eed3cbe794b4492dae4"},
              {"tokenizer/tokenizer_config.json", 5'404,
               "443bfa629eb16387a12edbf92a76f6a6f10b2af3b53d87ba1550adfcf45f7fa0"},
              {"transformer/config.json", 541,
               "09733c74a3da6d17dd0a0472a091a8950c7c6935889c32c16cc800ede05029de"},
              {"transformer/diffusion_pytorch_model.safetensors", 7'751'109'744,
               "9f29f9edcfdae452a653ffb51a534ca4decd389952c225724ff3b94042612a6e"},
              {"vae/config.json", 821, "0d6dfb69ae95a5e2ac9836284bbb63d8b38ce67b25ba2dff380752b2a10ab948"},
              {"vae/diffusion_pytorch_model.safetensors", 168'120'878,
               "ca70d2202afe6415bdbcb8793ba8cd99fd159cfe6192381504d6c4d3036e0f04"},
          },
      .untried = true,
      .memory = 4 * gigabyte};
}

/// The authors publish no revision or hash.
Model adapter(const std::string& name, const std::string& repository, const std::string& file,
              int64_t about) {
  return {.name = name,
          .purpose = "adapter",
          .licence = "see its page",
          .repository = repository,
          .revision = "main",
          .files = {{.name = file, .bytes = about, .pinned = false}},
          .untried = true};
}

}  // namespace

std::vector<Model> engineModels() {
  return {
      klein(), qwen(),
      adapter("ropemover", "ipekoztas/RoPEMover", "ropemover_qwen_image_edit_2511_lora.safetensors",
              236'000'000),
      kontext(),
      adapter("boxes", "pradhaansbhat/Thinking-In-Boxes", "pytorch_lora_weights.safetensors", 200'000'000)};
}

}  // namespace restage
