import json

import pytest

import cogcade


def example_reply(messages):
    return "Here it is:\n```json\n" + messages[0]["content"].splitlines()[-1] + "\n```"


def test_the_messages_are_those_of_the_command(game, command, tmp_path):
    (tmp_path / "mine.txt").write_text("Be bold.\n")
    messages, _ = cogcade.TextEnv(game, prompt="Be bold.\n").reset(4)
    shown = command("prompt", game, "--seed", 4, f"--policy=prompt:{tmp_path}/mine.txt", "--json")
    assert {it["role"]: it["content"] for it in messages["seat_0"]} == json.loads(shown)


def test_an_episode_of_text_adds_up_and_verifies(game, tmp_path):
    env = cogcade.TextEnv(game)
    messages, infos = env.reset(4)
    paid = infos["seat_1"]["score"]
    while env.agents:
        replies = {agent: example_reply(it) for agent, it in messages.items()}
        messages, rewards, _, _, infos = env.step(replies)
        assert all(infos[agent]["order"] for agent in replies)
        paid += rewards["seat_1"]
    assert paid == pytest.approx(env.results()["scores"][1])
    env.save_replay(tmp_path / "a.replay")
    assert cogcade.read_replay(tmp_path / "a.replay").problem is None


def test_an_unusable_reply_gets_one_retry_and_then_falls_back(game):
    env = cogcade.TextEnv(game)
    messages, _ = env.reset(4)
    start, replies = env.tick, {agent: example_reply(it) for agent, it in messages.items()}
    messages, *_, infos = env.step(replies | {"seat_2": "Hmm \ud83d"})
    assert (list(messages), env.tick, infos["seat_2"]["fallback"]) == (["seat_2"], start, False)
    assert infos["seat_2"]["error"] in messages["seat_2"][1]["content"]
    with pytest.raises(ValueError, match="seat_0 owes no reply"):
        env.step(replies)
    messages, *_, infos = env.step({"seat_2": ""})
    assert (len(messages), infos["seat_2"]["fallback"]) == (4, True)
    assert env.results()["fallbackTurns"] == [0, 0, 1, 0]


def test_a_silent_seat_plays_the_default_baseline(game, command):
    env = cogcade.TextEnv(game, retry=False)
    messages, _ = env.reset(4)
    while env.agents:
        messages, *_ = env.step(dict.fromkeys(messages, ""))
    scripted = json.loads(command("play", game, "--seed", 4, "--json"))
    assert env.results()["scores"] == scripted["scores"]


@pytest.mark.parametrize("retry", [True, False])
def test_an_unusable_reply_earns_less_than_any_usable_one(game, retry):
    env, rewards = cogcade.TextEnv(game, retry=retry), {True: [], False: []}
    messages, _ = env.reset(4)
    while env.agents:
        replies = {a: "" if a == "seat_1" else example_reply(it) for a, it in messages.items()}
        messages, paid, *_ = env.step(replies)
        for agent, reply in replies.items():
            rewards[bool(reply)].append(paid[agent])
    assert max(rewards[False]) < min(rewards[True])


def test_the_penalty_can_be_chosen():
    env = cogcade.TextEnv("cabinet", opponents="bulwark", penalty=0.5)
    env.reset(1)
    _, rewards, *_, infos = env.step({"seat_0": "Hmm"})
    assert (rewards["seat_0"], infos["seat_0"]["score"]) == (-0.5, 60)
    with pytest.raises(ValueError, match="penalty"):
        cogcade.TextEnv("cabinet", penalty=-1)
