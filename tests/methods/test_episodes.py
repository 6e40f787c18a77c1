import pickle

import numpy as np
import pytest

from fiveshot.methods.dfsl.generator import GeneratorLearner, GeneratorTraining
from fiveshot.methods.dfsl.network import DfslNetwork, DfslSettings
from fiveshot.methods.metric.networks import PrototypicalNetwork
from fiveshot.methods.metric.training import MetricLearner, MetricTraining
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.network.encoders import EncoderSettings
from fiveshot.methods.patches.training.events import EventBank

CNN = EncoderSettings(kind="cnn", pooled=(1, 2))
SIZES = [2, 3, 5, 6, 9, 30]


def numbered_bank(sizes):
    """Every value of event i of class c is 100 c + i."""
    events = [[np.full((16, 32), 100.0 * c + i) for i in range(n)] for c, n in enumerate(sizes)]
    return EventBank([str(c) for c in range(len(sizes))], events, MelSettings(bands=32))


def metric_learner(**options):
    bank, settings = numbered_bank(SIZES), MetricTraining(encoder=CNN, **options)
    return MetricLearner(PrototypicalNetwork(CNN), (bank, bank), settings, seed=0)


def event_numbers(patches):
    return patches[..., 0, 0].round().int().numpy()


@pytest.mark.parametrize("options", [{"ways": 6}, {"ways": 2, "open_set": True}], ids=str)
def test_no_query_is_a_support_example_or_is_asked_twice(options):
    learner = metric_learner(**options)
    for number in range(20):
        episode = learner.batch(number, held_out=False)
        support, queries = event_numbers(episode.support), event_numbers(episode.queries)
        assert support.shape == (options["ways"], 5)
        assert not set(support.ravel()) & set(queries)
        assert len(set(queries)) == len(queries)
        assert ((queries // 100 == support[0, 0] // 100) == (episode.labels.numpy() == 0)).all()


def test_a_class_gives_as_many_queries_as_it_has_beside_its_shots():
    queries = event_numbers(metric_learner(ways=6).batch(0, held_out=False).queries)
    assert np.bincount(queries // 100).tolist() == [1, 1, 1, 1, 4, 16]


def test_the_generator_is_never_asked_about_its_own_shots():
    network = DfslNetwork(DfslSettings(encoder=CNN, classes=7))
    rng = np.random.default_rng(0)
    events = [list(rng.standard_normal((size, 16, 32))) for size in [1, *SIZES]]
    bank = EventBank(list("abcdefg"), events, MelSettings(bands=32))
    learner = GeneratorLearner(network, bank, GeneratorTraining(), seed=0)
    for number in range(20):
        episode = learner.batch(number, held_out=False)
        assert not (episode.support.flatten(0, 1)[:, None] == episode.queries).all(-1).any()


def test_a_learner_can_be_sent_to_a_loader_process():
    learner = metric_learner(ways=3)
    sent = pickle.loads(pickle.dumps(learner))
    assert sent.batch(3, False).queries.equal(learner.batch(3, False).queries)
