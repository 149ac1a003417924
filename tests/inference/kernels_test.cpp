#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/randn.h>
#include <gtest/gtest.h>

#include "inference/device.h"
#include "inference/layers/attention.h"
#include "inference/layers/inferring.h"

namespace restage::inference {
namespace {

class Kernels : public testing::Test {
 protected:
  at::Tensor random(at::IntArrayRef shape) { return at::randn(shape, generator_); }

  static double errorOf(const at::Tensor& ours, const at::Tensor& exact) {
    return ((ours.to(at::kFloat) - exact).norm() / exact.norm()).item<double>();
  }

  static Linear layerOf(const at::Tensor& weight, Precision precision) {
    return {Weights("test", {{"weight", weight}}, precision), weight.size(1), weight.size(0), Bias::without};
  }

 private:
  Inferring inferring_;
  at::Generator generator_ = at::detail::createCPUGenerator(5);
};

TEST_F(Kernels, AttentionInBf16MatchesFp32AtAnyLength) {
  for (const auto& [queries, keys, width] :
       {std::array{97, 129, 32}, {1, 257, 96}, {300, 700, 128}, {40, 30, 64}}) {
    const at::Tensor q = (random({2, queries, 3 * width}) * 3).to(at::kBFloat16);
    const at::Tensor k = random({2, keys, 3 * width}).to(at::kBFloat16),
                     v = random(k.sizes()).to(at::kBFloat16);
    const at::Tensor exact = attend(q.to(at::kFloat), k.to(at::kFloat), v.to(at::kFloat), 3);
    EXPECT_LT(errorOf(attend(q, k, v, 3), exact), 0.02) << keys;
    k[0][keys - 1][0] = NAN;
    EXPECT_TRUE(attend(q, k, v, 3).isnan().any().item<bool>());
  }
}

TEST_F(Kernels, FusedActivationsMatchLibtorchs) {
  const Linear same = layerOf(at::eye(64), Precision::fp32);
  const at::Tensor x = at::cat({random({50, 64}) * 4, random({2, 64}) * 1e4}).to(same.weight.device());
  for (const Activation activation : {Activation::tanhGelu, Activation::sigmoidGelu, Activation::silu}) {
    const at::Tensor exact = activated(x.clone(), activation);
    EXPECT_TRUE((FeedForward{same, same, activation}(x).allclose(exact, 1e-5, 1e-5)));
    EXPECT_TRUE((FeedForward{same, same, activation, same}(x).allclose(exact * x, 1e-5, 1e-4)));
  }
}

TEST_F(Kernels, Int8CopesWithOutlyingChannelsAndKeepsNaN) {
  if (usesGpu()) GTEST_SKIP() << describeDevice();
  const at::Tensor weight = random({1040, 384}), x = random({70, 384});
  x.select(1, 5).mul_(100);
  const Linear layer = layerOf(weight, Precision::int8);
  EXPECT_LT(errorOf(layer(x), x.mm(weight.t())), 0.015);
  EXPECT_TRUE(layer.quantises());
  EXPECT_TRUE(layer.loaded()(x).equal(layer(x)));
  x[3][200] = NAN;
  EXPECT_TRUE(layer(x)[3].isnan().all().item<bool>());
}

TEST_F(Kernels, ALayerThatInt8WouldHarmStaysExact) {
  if (usesGpu()) GTEST_SKIP() << describeDevice();
  // The layer ignores a channel that is large enough to drown all others in the rounding.
  const at::Tensor weight = random({256, 256}), x = random({70, 256});
  weight.select(1, 5).zero_();
  x.select(1, 5).mul_(3000);
  const Linear layer = layerOf(weight, Precision::int8);
  EXPECT_LT(errorOf(layer.loaded()(x), x.mm(weight.t())), 0.01);
  EXPECT_FALSE(layer.quantises());
}

}  // namespace
}  // namespace restage::inference
