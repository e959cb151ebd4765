// Browser wallets, found by EIP-6963.
import { signal } from "@preact/signals";
import { getAddress, numberToHex } from "viem";
import { pause } from "../core/api.js";
import { game } from "../core/game.js";

const ANNOUNCEMENT_MS = 500;
const DECLINED = 4001;

export const wallets = signal([]);

addEventListener("eip6963:announceProvider", ({ detail }) => {
  wallets.value = [...wallets.value.filter(({ info }) => info.uuid !== detail.info.uuid), detail];
});
dispatchEvent(new Event("eip6963:requestProvider"));

/** The wallet of that reverse-DNS name. An extension may load a little after the page. */
export async function announced(rdns) {
  const find = () => wallets.value.find(({ info }) => info.rdns === rdns);
  return find() ?? pause(ANNOUNCEMENT_MS).then(find);
}

export function walletAccount({ info, provider }, address) {
  async function ask(method, ...params) {
    await switchChain(provider);
    return provider.request({ method, params });
  }
  return {
    address: getAddress(address),
    name: info.name,
    sign: (typedData) => ask("eth_signTypedData_v4", address, JSON.stringify(typedData)),
    send: (transaction) => ask("eth_sendTransaction", transaction),
  };
}

async function switchChain(provider) {
  const { chain_id, is_development_chain } = game.value;
  const isThere = async () =>
    Number(await provider.request({ method: "eth_chainId" })) === chain_id;
  if (await isThere()) return;
  const chainId = numberToHex(chain_id);
  try {
    await provider.request({ method: "wallet_switchEthereumChain", params: [{ chainId }] });
  } catch (error) {
    if (error.code === DECLINED) throw error;
    if (is_development_chain) await addDevelopmentChain(provider, chainId);
  }
  if (!(await isThere()))
    throw new Error(`Switch your wallet to chain ${chain_id}, and try again.`);
}

function addDevelopmentChain(provider, chainId) {
  const chain = {
    chainId,
    chainName: "MemeBeasts development chain",
    nativeCurrency: { name: "Ether", symbol: "ETH", decimals: 18 },
    rpcUrls: [new URL("rpc", location.href).href],
  };
  return provider.request({ method: "wallet_addEthereumChain", params: [chain] });
}
