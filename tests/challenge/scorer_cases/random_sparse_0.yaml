note: Seeded random case.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a0.wav,288.4654,297.6061
    a0.wav,142.3878,161.7728
    a1.wav,67.0799,67.7034
    a0.wav,440.239,450.5216
    a1.wav,78.9661,81.2946
    a0.wav,455.9557,476.9485
    a1.wav,88.8331,89.5732
    a0.wav,348.8162,353.7921
    a0.wav,229.9363,250.0724
    a0.wav,681.2416,688.7559
    a1.wav,88.5446,90.0526
    a0.wav,384.6594,398.3608
    a0.wav,610.1265,613.9859
    a1.wav,59.4899,59.8471
    a0.wav,554.8757,559.2916
    a1.wav,64.1728,65.5171
    a0.wav,751.1951,754.162
    a0.wav,726.6447,737.7311
    a0.wav,749.5693,751.6417
    a1.wav,81.0437,81.3607
    a0.wav,573.3048,580.293
    a1.wav,71.6212,73.7943
    a0.wav,222.0099,227.7019
    a1.wav,60.1924,61.1266
    a0.wav,186.6216,196.5324
    a1.wav,69.436,69.6455
    a0.wav,560.9763,566.2248
    a0.wav,308.5267,322.4212
    a0.wav,137.1497,143.0536
    a0.wav,190.5509,197.3505
    a0.wav,668.4924,677.2116
    a0.wav,754.6544,762.2347
    a1.wav,67.5416,67.9495
    a0.wav,261.7059,272.1353
    a0.wav,384.1218,388.8018
    a0.wav,607.3971,613.1346
    a0.wav,634.0245,639.7951
  reference/A/a0.csv: |
    Audiofilename,Starttime,Endtime,Q
    a0.wav,4.603,13.657,POS
    a0.wav,43.171,55.802,POS
    a0.wav,86.823,94.546,POS
    a0.wav,123.253,129.525,POS
    a0.wav,135.359,140.812,POS
    a0.wav,145.295,157.609,POS
    a0.wav,189.221,198.76,POS
    a0.wav,218.658,224.186,UNK
    a0.wav,228.028,240.873,POS
    a0.wav,259.491,267.171,POS
    a0.wav,288.239,294.366,POS
    a0.wav,309.424,318.846,UNK
    a0.wav,348.367,361.894,UNK
    a0.wav,389.032,400.419,POS
    a0.wav,421.027,431.391,POS
    a0.wav,443.118,454.713,POS
    a0.wav,458.228,471.765,UNK
    a0.wav,497.787,503.268,POS
    a0.wav,507.641,521.971,POS
    a0.wav,553.909,562.998,POS
    a0.wav,573.447,578.745,POS
    a0.wav,608.381,614.495,POS
    a0.wav,632.731,639.722,UNK
    a0.wav,665.579,672.877,UNK
    a0.wav,680.066,692.61,UNK
    a0.wav,724.041,730.746,UNK
    a0.wav,752.979,758.333,UNK
    a0.wav,761.108,765.942,POS
  reference/A/a1.csv: |
    Audiofilename,Starttime,Endtime,Q
    a1.wav,48.123,49.399,POS
    a1.wav,51.28,52.007,POS
    a1.wav,53.999,55.032,POS
    a1.wav,57.395,58.556,POS
    a1.wav,59.939,60.904,POS
    a1.wav,64.287,65.113,POS
    a1.wav,67.443,67.96,POS
    a1.wav,69.436,69.995,POS
    a1.wav,71.108,72.847,POS
    a1.wav,74.141,75.108,POS
    a1.wav,77.716,79.024,POS
    a1.wav,80.698,81.737,POS
    a1.wav,81.943,82.693,POS
    a1.wav,83.802,85.131,POS
    a1.wav,88.658,89.896,POS
official:
  status: ok
  per_file:
    a0.wav: {TP: 10, FP: 9, FN: 4, precision: 0.5263157894736842, recall: 0.7142857142857143, f-measure: 0.6060606060606061}
    a1.wav: {TP: 6, FP: 5, FN: 4, precision: 0.5454545454545454, recall: 0.6, f-measure: 0.5714285714285714}
  per_subset:
    A: {TP: 16, FP: 14, FN: 8, precision: 0.5333333333333333, recall: 0.6666666666666666, f-measure: 0.5925925925925926}
  overall: {precision: 0.5333333333333333, recall: 0.6666666666666666, fmeasure (percentage): 59.259}
