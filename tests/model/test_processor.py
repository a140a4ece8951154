import pytest

from pqcycles.model.processor import processor_name


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        ("AMD EPYC (family 25, model 17)", "AMD EPYC (Zen 4)"),
        ("AMD EPYC 7763 64-Core Processor (family 25, model 1)", "AMD EPYC 7763 (Zen 3)"),
        ("Intel(R) Xeon(R) CPU @ 2.60GHz (family 6, model 106)", "Intel Xeon (Ice Lake)"),
        ("aarch64 (implementer 0x41, part 0xd0b)", "aarch64 (Cortex-A76)"),
        ("AMD EPYC (family 27, model 1)", "AMD EPYC (family 27, model 1)"),
        ("Simulated", "Simulated"),
    ],
)
def test_a_processor_is_named_as_people_name_it_or_keeps_its_numbers(stored, name):
    assert processor_name(stored) == name
